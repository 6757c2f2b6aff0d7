#include "kernel/shading/texture.h"

#include "kernel/shading/formula.h"

static v3 eval_param(const lr_texture_table *table, const lr_flat_param *paint,
                     const texture_coords *place, bool as_color)
{
    v3 value = v3_splat(paint->value);
    if (paint->map.texture == LR_NO_INDEX)
        return value;
    vmap map = {vall_lanes(), vsplat_u(paint->map.texture), vsplat_u(paint->map.channel),
                vno_lanes()};
    return v3_mul(value, pick_channel(eval_textures(table, &map, place, as_color), map.channel));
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
    float scale = texture->scale;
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

static v3 solid_color(const lr_texture_table *table, const lr_flat_texture *texture,
                      const texture_coords *place, bool as_color)
{
    if (texture->formula)
        return formula_color(texture->formula, place->coords);
    vf part = pattern_at(texture, place);
    v3 first = v3_scale(eval_param(table, &texture->params[0], place, as_color), 1 - part);
    return v3_add_scaled(first, eval_param(table, &texture->params[1], place, as_color), part);
}

/* `steps` gets how far across and how far down a unit of u and of v goes. */
INLINE bitmap_lookup lookup_of(const lr_texture_table *table, const vmap *map,
                               const texture_coords *place, bool as_color, vpair steps[2])
{
    LOAD_FIELDS(row, lr_flat_texture, image, 12, table->textures.items, spill(map->texture).at);
    vu flags = INTEGER(row, image.flags);
    vm second = vhas(flags, LR_IMAGE_SECOND_UVS);
    v3 uv = {vselect(second, place->uv2.u, place->uv.u), vselect(second, place->uv2.v, place->uv.v),
             vsplat(1)};
    v3 across = VECTOR(row, image.across), down = VECTOR(row, image.down);
    steps[0] = (vpair){across.x, across.y};
    steps[1] = (vpair){down.x, down.y};
    return (bitmap_lookup){{v3_dot(across, uv), v3_dot(down, uv)},
                           NUMBER(row, image.width),
                           NUMBER(row, image.height),
                           flags,
                           INTEGER(row, image.bitmap),
                           vhas(flags, as_color ? LR_IMAGE_SRGB_COLOR : LR_IMAGE_SRGB_DATA) &
                               map->lanes,
                           map->by_alpha};
}

texel eval_textures(const lr_texture_table *table, const vmap *map, const texture_coords *place,
                    bool as_color)
{
    texel found = {0};
    vm left = map->lanes;
    if (table->bitmaps.count) {
        vpair steps[2];
        bitmap_lookup lookup = lookup_of(table, map, place, as_color, steps);
        vm images = left & vpositive(lookup.width);
        if (vany(images))
            found = filter_bitmaps(table->bitmaps.items, &lookup, images);
        left &= ~images;
    }
    for (vm same; vany(left); left &= ~same) {
        uint32_t index = map->texture[__builtin_ctz(vbits(left))];
        same = left & vis(map->texture, index);
        texel own = {solid_color(table, &table->textures.items[index], place, as_color), vsplat(1)};
        found = choose_texel(same, own, found);
    }
    return found;
}

static vf height_near(const lr_texture_table *table, const vmap *map, bitmap_lookup lookup,
                      float across, float down)
{
    lookup.place.u += across / lookup.width;
    lookup.place.v += down / lookup.height;
    texel found = filter_bitmaps(table->bitmaps.items, &lookup, map->lanes);
    return v3_mean(pick_channel(found, map->channel));
}

/* Differences over one texel. The filter's own derivative jumps between texels, which would show.
 */
vpair image_slopes(const lr_texture_table *table, const vmap *map, const texture_coords *place)
{
    vpair steps[2];
    bitmap_lookup at = lookup_of(table, map, place, false, steps);
    vf across = height_near(table, map, at, 0.5F, 0) - height_near(table, map, at, -0.5F, 0);
    vf down = height_near(table, map, at, 0, 0.5F) - height_near(table, map, at, 0, -0.5F);
    across *= at.width;
    down *= at.height;
    return (vpair){across * steps[0].u + down * steps[1].u,
                   across * steps[0].v + down * steps[1].v};
}
