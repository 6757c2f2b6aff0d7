/* Texture lookups: one texture, at a different place in each lane. */
#ifndef LR_KERNEL_SHADING_TEXTURE_H
#define LR_KERNEL_SHADING_TEXTURE_H

#include "kernel/batch.h"

typedef struct {
    v3 point;
    vpair uv;
} texture_coords;

typedef struct {
    v3 color;
    vf alpha;
} texel;

/* A single channel comes back in all three. `as_color` decodes 8- and 16-bit files as sRGB. */
v3 eval_texture(const lr_material_table *table, lr_map map, const texture_coords *place,
                bool as_color) PER_ISA(eval_texture);
/* Bilinear, with (0, 0) at the bottom left. */
texel filter_bitmap(const lr_bitmap *bitmap, vpair uv, lr_wrap across, lr_wrap up, bool srgb)
    PER_ISA(filter_bitmap);
/* Perlin's gradient noise, summed over octaves: about -1 to 1. */
vf fractal_noise(v3 point, uint32_t octaves, uint32_t seed) PER_ISA(fractal_noise);

#endif
