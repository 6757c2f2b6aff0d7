#include "kernel/shading/normals.h"

#include "formula/derive.h"
#include "kernel/shading/formula.h"

/* The ways in which a texture's u and v run over the surface. */
typedef struct {
    v3 u, v;
} uv_axes;

static uv_axes axes_of(const textured_surface *at, vu image_flags)
{
    const surface *hit = at->hit;
    if (!at->geometry->uvs2)
        return (uv_axes){hit->along_u, hit->along_v};
    vm second = vhas(image_flags, LR_IMAGE_SECOND_UVS);
    return (uv_axes){v3_select(second, hit->along_u2, hit->along_u),
                     v3_select(second, hit->along_v2, hit->along_v)};
}

vm apply_normal_map(const textured_surface *at, vm lanes, v3 *normal)
{
    const lr_texture_table *maps = &at->table->maps;
    vmap map = load_map(at->table, at->look, LR_MAP_NORMAL, lanes);
    v3 bent = v3_add_scaled(v3_grey(vsplat(-1)), eval_textures(maps, &map, at->place, false).color,
                            vsplat(2));
    vf scale = GATHER(lr_material_detail, normal_scale, at->table->details.items, at->look->detail);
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

/* The gradients of u and v, across the normal (Mikkelsen, "Bump mapping unparametrized surfaces on
 * the GPU", 2010). They are zero where the uvs have no area. */
static uv_axes gradients_of(uv_axes axes, v3 normal)
{
    v3 across_v = v3_cross(axes.v, normal), across_u = v3_cross(normal, axes.u);
    vf area = v3_dot(axes.u, across_v), scale = vkeep(vless(vsplat(1e-30F), vabs(area)), 1 / area);
    return (uv_axes){v3_scale(across_v, scale), v3_scale(across_u, scale)};
}

static v3 image_gradient(const textured_surface *at, const vmap *map, v3 normal)
{
    const lr_texture_table *maps = &at->table->maps;
    vpair slopes = image_slopes(maps, map, at->place);
    vu flags = (vu)GATHER(lr_flat_texture, image.flags, maps->textures.items, map->texture);
    uv_axes gradients = gradients_of(axes_of(at, flags), normal);
    return v3_add_scaled(v3_scale(gradients.u, slopes.u), gradients.v, slopes.v);
}

/* The exact derivative along two tangents. The normal and the view count as constant. */
static v3 formula_gradient(const textured_surface *at, const lr_formula *slope, v3 normal)
{
    vmatrix basis = basis_around(normal);
    uv_axes gradients = gradients_of((uv_axes){at->hit->along_u, at->hit->along_v}, normal);
    const float *inputs[LR_SLOPE_INPUT_COUNT];
    list_inputs(at->place, inputs);
    v3 sum = v3_zero();
    for (int i = 0; i < 2; i++) {
        v3 tangent = i ? basis.z : basis.x;
        texture_coords rates = {.uv = {v3_dot(gradients.u, tangent), v3_dot(gradients.v, tangent)},
                                .world = tangent,
                                .own = matrix_dots(at->own_space, tangent)};
        list_inputs(&rates, inputs + LR_RATE_OF(0));
        vf height, rise;
        evaluate_formula(slope, inputs, (float *[]){(float *)&height, (float *)&rise}, LANES);
        vm usable = vless(vabs(rise) + vabs(height), vsplat(1e30F));
        sum = v3_add_scaled(sum, tangent, vkeep(usable, rise));
    }
    return sum;
}

vm apply_bump(const textured_surface *at, vm lanes, v3 *normal)
{
    const lr_flat_texture *textures = at->table->maps.textures.items;
    vmap map = load_map(at->table, at->look, LR_MAP_BUMP, lanes), images = map;
    images.lanes &= vpositive(GATHER(lr_flat_texture, image.width, textures, map.texture));
    v3 uphill = vany(images.lanes) ? image_gradient(at, &images, *normal) : v3_zero();
    for (vm same, left = map.lanes & ~images.lanes; vany(left); left &= ~same) {
        uint32_t index = map.texture[__builtin_ctz(vbits(left))];
        same = left & vis(map.texture, index);
        uphill = v3_select(same, formula_gradient(at, textures[index].formula, *normal), uphill);
    }
    vf scale = GATHER(lr_material_detail, bump_scale, at->table->details.items, at->look->detail);
    v3 bent = v3_normalize_any(v3_add_scaled(*normal, uphill, -scale));
    *normal = v3_select(map.lanes, bent, *normal);
    return map.lanes;
}
