/* Looking through cut-outs without leaving the tree: a hit where the material is clear is ignored,
 * and one where it is solid blocks a shadow ray. Any other is left to the integrator. */
#ifndef LR_KERNEL_TRAVERSAL_CUTOUT_H
#define LR_KERNEL_TRAVERSAL_CUTOUT_H

#include "kernel/shapes/triangle.h"
#include "world/cutouts.h"

INLINE vf place_along(const float row[3], vpair uv, bool repeats, vm *inside)
{
    vf place = vfma(uv.u, vsplat(row[0]), vfma(uv.v, vsplat(row[1]), vsplat(row[2])));
    if (repeats)
        place -= vfloor(place);
    *inside &= vless_equal(vsplat(0), place) & vless(place, vsplat(1));
    return place;
}

/* Adds each of the `lanes` to `clear`, to `solid` or to neither, by where it meets one triangle.
 * `weights` are its corners', times any factor. The mesh must have a `material`. */
INLINE void look_up_coverage(const lr_world *world, const lr_geometry *mesh, uint32_t triangle,
                             v3 weights, unsigned lanes, unsigned *clear, unsigned *solid)
{
    const lr_flat_material *material = lr_material_of(world->material_table, mesh, triangle);
    const lr_cutout *map = &world->cutouts[material - world->material_table->materials.items];
    const uint32_t *at =
        (mesh->uv_indices ? mesh->uv_indices : mesh->indices) + 3 * (size_t)triangle;
    if (!map->cells || at[0] == LR_NO_INDEX || at[1] == LR_NO_INDEX || at[2] == LR_NO_INDEX) {
        *solid |= material->traits & LR_TRAIT_PASSABLE ? 0 : lanes;
        return;
    }
    const float *a = mesh->uvs + 2 * (size_t)at[0], *b = mesh->uvs + 2 * (size_t)at[1],
                *c = mesh->uvs + 2 * (size_t)at[2];
    vf scale = 1 / (weights.x + weights.y + weights.z);
    vpair uv = {v3_dot(weights, (v3){vsplat(a[0]), vsplat(b[0]), vsplat(c[0])}) * scale,
                v3_dot(weights, (v3){vsplat(a[1]), vsplat(b[1]), vsplat(c[1])}) * scale};
    vm inside = vall_lanes();
    vf x = place_along(map->across, uv, map->repeats_across, &inside) * map->columns;
    vf y = place_along(map->down, uv, map->repeats_down, &inside) * map->rows;
    inside &= vless(x, vsplat(map->columns)) & vless(y, vsplat(map->rows));
    indices cells =
        spill(vtruncate(vkeep(inside, y)) * (uint32_t)map->columns + vtruncate(vkeep(inside, x)));
    unsigned found_solid = 0;
    for (lanes &= vbits(inside); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        uint8_t cover = map->cells[cells.at[lane]];
        *clear |= (unsigned)(cover == LR_COVER_CLEAR) << lane;
        found_solid |= (unsigned)(cover == LR_COVER_SOLID) << lane;
    }
    *solid |= map->can_be_solid && !mesh->alphas ? found_solid : 0;
}

#endif
