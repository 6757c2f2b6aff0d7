/* Texture lookups. Each lane has a place and a texture of its own. */
#ifndef LR_KERNEL_SHADING_TEXTURE_H
#define LR_KERNEL_SHADING_TEXTURE_H

#include "kernel/batch.h"
#include "kernel/shading/bitmap.h"

/* A formula's inputs, in their order. */
typedef struct {
    v3 own, world, normal, view;
    vpair uv;
} formula_coords;

/* The formulas that are a material's textures themselves, worked out by lookahead.c. */
typedef struct {
    uint32_t slots; /* a bit for each lr_map_slot that is filled in */
    vm lanes[LR_MAP_COUNT];
    v3 values[LR_MAP_COUNT]; /* for a bump, the gradient of its heights */
} formula_results;

typedef struct {
    v3 point; /* for checkers and noise */
    vpair uv, uv2;
    const formula_coords *coords; /* only if a lane has a formula */
    const formula_results *ready; /* optional */
} texture_coords;

/* An lr_map in each lane. */
typedef struct {
    vm lanes; /* those that have a texture; in the others, all below is 0 */
    vu texture, channel;
    vm by_alpha;
} vmap;

/* `as_color` decodes 8- and 16-bit files as sRGB. */
texel eval_textures(const lr_texture_table *table, const vmap *map, const texture_coords *place,
                    bool as_color) PER_ISA(eval_textures);
/* The same for a material's own texture in a slot. */
INLINE texel eval_slot(const lr_texture_table *table, const vmap *map, lr_map_slot slot,
                       const texture_coords *place, bool as_color)
{
    if (!place->ready || !(place->ready->slots >> slot & 1))
        return eval_textures(table, map, place, as_color);
    texel found = {place->ready->values[slot], vsplat(1)};
    vmap rest = *map;
    rest.lanes &= ~place->ready->lanes[slot];
    if (!vany(rest.lanes))
        return found;
    return choose_texel(rest.lanes, eval_textures(table, &rest, place, as_color), found);
}

/* How fast images of heights rise along u and v, in the set of uvs that each is looked up by. */
vpair image_slopes(const lr_texture_table *table, const vmap *map, const texture_coords *place)
    PER_ISA(image_slopes);
/* Perlin's gradient noise, summed over octaves: about -1 to 1. */
vf fractal_noise(v3 point, uint32_t octaves, uint32_t seed) PER_ISA(fractal_noise);

/* A single channel comes back in all three. */
INLINE v3 pick_channel(texel found, vu channel)
{
    vm all = vis(channel, LR_CHANNEL_RGB);
    if (!vany(~all))
        return found.color;
    vf one = vselect(vis(channel, LR_CHANNEL_RED), found.color.x, found.alpha);
    one = vselect(vis(channel, LR_CHANNEL_GREEN), found.color.y, one);
    one = vselect(vis(channel, LR_CHANNEL_BLUE), found.color.z, one);
    return v3_select(all, found.color, v3_grey(one));
}

#endif
