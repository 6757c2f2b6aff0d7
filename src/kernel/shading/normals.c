#include "kernel/shading/normals.h"

static uv_axes axes_of(const textured_surface *at, vu image_flags)
{
    const surface *hit = at->hit;
    if (!at->geometry->uvs2)
        return (uv_axes){hit->along_u, hit->along_v};
    vm second = vhas(image_flags, LR_IMAGE_SECOND_UVS);
    return (uv_axes){v3_select(second, hit->along_u2, hit->along_u),
                     v3_select(second, hit->along_v2, hit->along_v)};
}

vm apply_normal_map(const textured_surface *at, lr_map_slot slot, vm lanes, v3 *normal)
{
    const lr_texture_table *maps = &at->table->maps;
    vmap map = load_map(at->table, at->look->detail, slot, lanes);
    v3 bent = v3_add_scaled(v3_grey(vsplat(-1)),
                            eval_slot(maps, &map, slot, at->place, false).color, vsplat(2));
    const lr_material_detail *details = at->table->details.items;
    vf scale = slot == LR_MAP_NORMAL
                   ? GATHER(lr_material_detail, normal_scale, details, at->look->detail)
                   : GATHER(lr_material_detail, coat_normal_scale, details, at->look->detail);
    /* The normals turn with their image. */
    LOAD_FIELDS(row, lr_flat_texture, image.cosine, 4, maps->textures.items, spill(map.texture).at);
    vf cosine = scale * NUMBER(row, image.cosine), sine = scale * NUMBER(row, image.sine);
    bent = (v3){cosine * bent.x + sine * bent.y, cosine * bent.y - sine * bent.x, bent.z};

    uv_axes axes = axes_of(at, INTEGER(row, image.flags));
    if (at->geometry->tangents) {
        vm given = vpositive(v3_size(at->hit->tangent));
        axes = (uv_axes){v3_select(given, at->hit->tangent, axes.u),
                         v3_select(given, at->hit->bitangent, axes.v)};
    }
    vmatrix basis = {.z = *normal};
    basis.x = v3_normalize_any(v3_add_scaled(axes.u, basis.z, -v3_dot(axes.u, basis.z)));
    basis.y = v3_cross(basis.z, basis.x);
    basis.y = v3_flip_sign(basis.y, v3_dot(basis.y, axes.v));
    lanes = map.lanes & vpositive(vabs(bent.x) + vabs(bent.y));
    *normal = v3_select(lanes, v3_normalize(matrix_vector(&basis, bent)), *normal);
    return lanes;
}

static v3 image_gradient(const textured_surface *at, const vmap *map, v3 normal)
{
    const lr_texture_table *maps = &at->table->maps;
    vpair slopes = image_slopes(maps, map, at->place);
    vu flags = (vu)GATHER(lr_flat_texture, image.flags, maps->textures.items, map->texture);
    uv_axes gradients = gradients_of(axes_of(at, flags), normal);
    return v3_add_scaled(v3_scale(gradients.u, slopes.u), gradients.v, slopes.v);
}

vm apply_bump(const textured_surface *at, vm lanes, v3 *normal)
{
    const lr_flat_texture *textures = at->table->maps.textures.items;
    vmap map = load_map(at->table, at->look->detail, LR_MAP_BUMP, lanes), images = map;
    images.lanes &= vpositive(GATHER(lr_flat_texture, image.width, textures, map.texture));
    v3 uphill = vany(images.lanes) ? image_gradient(at, &images, *normal) : v3_zero();
    const formula_results *ready = at->place->ready;
    if (ready && ready->slots >> LR_MAP_BUMP & 1)
        uphill = v3_select(images.lanes, uphill, ready->values[LR_MAP_BUMP]);
    vf scale = GATHER(lr_material_detail, bump_scale, at->table->details.items, at->look->detail);
    v3 bent = v3_normalize_any(v3_add_scaled(*normal, uphill, -scale));
    *normal = v3_select(map.lanes, bent, *normal);
    return map.lanes;
}
