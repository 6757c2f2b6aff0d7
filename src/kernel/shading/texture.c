#include "kernel/shading/texture.h"

static v3 eval_param(const lr_material_table *table, const lr_flat_param *paint,
                     const texture_coords *place, bool as_color)
{
    v3 value = v3_splat(paint->value);
    if (paint->map.texture == LR_NO_INDEX)
        return value;
    return v3_mul(value, eval_texture(table, paint->map, place, as_color));
}

/* The nudge keeps a surface that lies exactly on a boundary, with no error to move by, in one cell.
 */
static vu cell_of(vf coordinate, float scale)
{
    return vtruncate(vfloor(vfma(coordinate, vsplat(scale), vsplat(1e-9F))));
}

/* How far from the texture's first colour to its second. */
static vf pattern_at(const lr_flat_texture *texture, const texture_coords *place)
{
    float scale = texture->scale[0];
    v3 p = place->point;
    if (texture->kind == LR_TEXTURE_CHECKER) {
        vu sum = texture->in_uv ? cell_of(place->uv.u, scale) + cell_of(place->uv.v, scale)
                                : cell_of(p.x, scale) + cell_of(p.y, scale) + cell_of(p.z, scale);
        return vto_float(sum & 1);
    }
    if (texture->kind == LR_TEXTURE_NOISE) {
        vf noise = fractal_noise(v3_scale(p, vsplat(scale)), texture->octaves, texture->seed);
        return vclamp(0.5F + 0.5F * noise, 0, 1);
    }
    /* The second book's marble at its scale of 4; other scales resize the veins with the bands. */
    vf swirl = fractal_noise(v3_scale(p, vsplat(scale / 4)), texture->octaves, texture->seed);
    vf turns = vfma(p.z, vsplat(scale), 10 * vabs(swirl)) * (0.5F / PI);
    return vclamp(0.5F + 0.5F * vsincos(turns).sine, 0, 1);
}

static texel image_at(const lr_material_table *table, const lr_flat_texture *texture,
                      const texture_coords *place, bool as_color)
{
    vpair uv = {place->uv.u * texture->scale[0] + texture->offset[0],
                place->uv.v * texture->scale[1] + texture->offset[1]};
    bool srgb = texture->srgb == LR_AUTO ? as_color : texture->srgb == LR_ON;
    return filter_bitmap(table->maps.bitmaps.items[texture->bitmap], uv, texture->wrap,
                         texture->wrap, srgb);
}

static texel texel_at(const lr_material_table *table, const lr_flat_texture *texture,
                      const texture_coords *place, bool as_color)
{
    switch (texture->kind) {
    case LR_TEXTURE_IMAGE:
        return image_at(table, texture, place, as_color);
    case LR_TEXTURE_CHECKER:
    case LR_TEXTURE_NOISE:
    case LR_TEXTURE_MARBLE:
        break;
    }
    vf part = pattern_at(texture, place);
    v3 first = v3_scale(eval_param(table, &texture->params[0], place, as_color), 1 - part);
    return (texel){
        v3_add_scaled(first, eval_param(table, &texture->params[1], place, as_color), part),
        vsplat(1)};
}

v3 eval_texture(const lr_material_table *table, lr_map map, const texture_coords *place,
                bool as_color)
{
    texel found = texel_at(table, &table->maps.textures.items[map.texture], place, as_color);
    switch (map.channel) {
    case LR_CHANNEL_RED:
        return v3_grey(found.color.x);
    case LR_CHANNEL_GREEN:
        return v3_grey(found.color.y);
    case LR_CHANNEL_BLUE:
        return v3_grey(found.color.z);
    case LR_CHANNEL_ALPHA:
        return v3_grey(found.alpha);
    default:
        return found.color;
    }
}
