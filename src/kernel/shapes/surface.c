#include "kernel/shapes/surface.h"

#include "kernel/track.h"

void placed_surface(const lr_geometry *geometry, const vmatrix *to_world, const vray *ray, vf time,
                    bool textured, surface *found)
{
    vmatrix inverse_t = inverse_transpose(to_world);
    vf stretch;
    vray local = ray_within(ray, &inverse_t, &stretch);
    vmatrix sizes = {v3_abs(inverse_t.x), v3_abs(inverse_t.y), v3_abs(inverse_t.z),
                     inverse_t.origin};
    v3 end = end_of(ray);
    vf magnitude = vfma(v3_size(v3_sub(end, to_world->origin)), vsplat(4), v3_size(end));
    vf slack = v3_largest(matrix_dots(&sizes, v3_grey(magnitude))) * (6 * ROUNDING);
    shape_of(geometry->kind)
        ->surface(&(surface_query){geometry, &local, time, slack, textured}, found);
    v3 offset = matrix_vector(to_world, found->point),
       normal = matrix_vector(&inverse_t, found->normal);
    /* Carrying the next ray into the instance rounds again, by as much as the terms that it sums.
     */
    vf carried = v3_dot(v3_abs(found->normal), matrix_dots(&sizes, v3_abs(offset)));
    vf shrink = 1 / v3_length(normal);
    found->point = v3_add(offset, to_world->origin);
    found->normal = v3_scale(normal, shrink);
    found->error = vfma(vfma(carried, vsplat(12 * ROUNDING), found->error), shrink,
                        (v3_size(found->point) + v3_size(offset)) * (4 * ROUNDING));
    if (found->smooth) {
        found->shading = v3_normalize(matrix_vector(&inverse_t, found->shading));
        found->bulge *= shrink;
    }
    if (textured) {
        found->along_u = matrix_vector(to_world, found->along_u);
        found->along_v = matrix_vector(to_world, found->along_v);
    }
    if (textured && geometry->uvs2) {
        found->along_u2 = matrix_vector(to_world, found->along_u2);
        found->along_v2 = matrix_vector(to_world, found->along_v2);
    }
    if (textured && geometry->tangents) {
        found->tangent = matrix_vector(to_world, found->tangent);
        found->bitangent = matrix_vector(to_world, found->bitangent);
    }
}

/* A floor at y = 0 lies between two layers of a solid checker. Flat shapes take the layer on the
 * positive side; spheres, which only touch a boundary, the one inside them. */
static v3 solid_point(const lr_geometry *geometry, const surface *found)
{
    vf step = vfma(v3_size(found->point), vsplat(8 * ROUNDING), 2 * found->error);
    if (shape_of(geometry->kind)->is_curved)
        return v3_add_scaled(found->point, found->normal, vselect(found->inverted, step, -step));
    return v3_add_scaled(found->point, v3_abs(found->normal), step);
}

/* Carries the instances' matrices out through the shared groups that the rays entered. */
static void leave_groups(const lr_world *world, const ray_bank *bank, const uint32_t *slots,
                         vu instance, vf time, vmatrix *to_world)
{
    for (;;) {
        vu level = (vu)GATHER(lr_instance, level, world->instances.items, instance);
        vm inside = ~vis(level, 0);
        if (!vany(inside))
            return;
        vu place = vselect_u(inside, (level - 1) * SLOTS + vload_u(slots), vsplat_u(0));
        instance = vselect_u(inside, (vu)vgather(bank->groups, place), instance);
        LOAD_FIELDS(row, lr_instance, track, 4, world->instances.items, spill(instance).at);
        vmatrix outer = track_at(world, (vu)vkeep(inside, NUMBER(row, track.first)),
                                 (vu)vkeep(inside, NUMBER(row, track.segments)), time);
        *to_world =
            (vmatrix){matrix_vector(&outer, to_world->x), matrix_vector(&outer, to_world->y),
                      matrix_vector(&outer, to_world->z), matrix_point(&outer, to_world->origin)};
    }
}

/* Formulas are run on whole lists, so where there are any, every lane needs its uvs. */
INLINE bool any_textured(const lr_material_table *table, vu material)
{
    if (!(table->traits & LR_TRAIT_TEXTURED) || table->traits & LR_TRAIT_FORMULA)
        return table->traits & LR_TRAIT_TEXTURED;
    LOAD_FIELDS(row, lr_flat_material, color, 4, table->materials.items, spill(material).at);
    return vany(vhas(INTEGER(row, traits), LR_TRAIT_TEXTURED));
}

void find_surface(const lr_batch *batch, const ray_bank *bank, const lr_geometry *geometry,
                  const uint32_t *slots, const vray *ray, surface *found)
{
    const lr_world *world = batch->world;
    vu first, segments, material, mask;
    if (geometry->only_instance == LR_NO_INDEX) {
        found->instance = instance_of_hit(bank, slots, ray->hit);
        LOAD_FIELDS(row, lr_instance, track, 4, world->instances.items, spill(found->instance).at);
        first = INTEGER(row, track.first), segments = INTEGER(row, track.segments);
        material = INTEGER(row, material), mask = INTEGER(row, material_mask);
    } else {
        const lr_instance *only = &world->instances.items[geometry->only_instance];
        found->instance = vsplat_u(geometry->only_instance);
        first = vsplat_u(only->track.first), segments = vsplat_u(only->track.segments);
        material = vsplat_u(only->material), mask = vsplat_u(only->material_mask);
    }
    found->primitive = ray->hit & HIT_PRIMITIVE;
    if (geometry->materials)
        material += (vu)vgather(geometry->materials, found->primitive) & mask;
    found->material = material;
    bool textured = any_textured(world->material_table, material);
    found->inverted = vno_lanes();
    vf time = load_times(batch, slots);
    if (vany(~vis(first, 0)) || geometry->only_instance == LR_NO_INDEX ||
        world->instances.items[geometry->only_instance].level) {
        vmatrix to_world = track_at(world, first, segments, time);
        if (world->has_groups)
            leave_groups(world, bank, slots, found->instance, time, &to_world);
        placed_surface(geometry, &to_world, ray, time, textured, found);
    } else {
        shape_of(geometry->kind)
            ->surface(&(surface_query){geometry, ray, time, vsplat(0), textured}, found);
    }
    if (textured)
        found->solid_point =
            v3_add(solid_point(geometry, found),
                   (v3){vsplat((float)world->origin.x), vsplat((float)world->origin.y),
                        vsplat((float)world->origin.z)});
}
