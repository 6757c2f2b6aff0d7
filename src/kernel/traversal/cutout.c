#include "kernel/traversal/cutout.h"

#include "image/image.h"

#include <math.h>

/* With these, light can pass even where the opacity is 1. */
enum { SEE_THROUGH = LR_TRAIT_THIN | LR_TRAIT_PANE | LR_TRAIT_SHADOWLESS };

/* The first of the two texels that are blended along one axis. False at the bitmap's edges. */
INLINE bool find_texel(float place, float size, uint32_t wrap, size_t *first)
{
    if (wrap == LR_WRAP_REPEAT)
        place -= floorf(place);
    place = place * size - 0.5F;
    if (!(place >= 0 && place < size - 1))
        return false;
    *first = (size_t)(int)place;
    return true;
}

typedef float rgba __attribute__((vector_size(16)));

INLINE rgba texel_at(const lr_bitmap *bitmap, size_t index)
{
    rgba found;
    if (bitmap->format == LR_TEXELS_U8) {
        const uint8_t *codes = (const uint8_t *)bitmap->texels + 4 * index;
        return (rgba){codes[0], codes[1], codes[2], codes[3]};
    }
    if (bitmap->format == LR_TEXELS_U16) {
        const uint16_t *codes = (const uint16_t *)bitmap->texels + 4 * index;
        return (rgba){codes[0], codes[1], codes[2], codes[3]} / 257;
    }
    memcpy(&found, (const float *)bitmap->texels + 4 * index, sizeof found);
    return found * UINT8_MAX;
}

/* 0 or 1 if the channel is that in all four texels, whatever its transfer; otherwise -1. */
INLINE float uniform_value(const lr_bitmap *bitmap, size_t x, size_t y, uint32_t channel)
{
    size_t width = (size_t)bitmap->width, first = y * width + x;
    rgba a = texel_at(bitmap, first), b = texel_at(bitmap, first + 1),
         c = texel_at(bitmap, first + width), d = texel_at(bitmap, first + width + 1);
    rgba sum = a + b + c + d, full = (rgba){0} + UINT8_MAX;
    __typeof__(a == b) is_full = (a == full) & (b == full) & (c == full) & (d == full);
    if (channel == LR_CHANNEL_RGB)
        return sum[0] + sum[1] + sum[2] == 0 ? 0 : is_full[0] & is_full[1] & is_full[2] ? 1 : -1;
    size_t own = channel - LR_CHANNEL_RED;
    return sum[own] == 0 ? 0 : is_full[own] ? 1 : -1;
}

INLINE bool find_uv(const lr_geometry *mesh, uint32_t triangle, const float weights[3], float uv[2])
{
    const uint32_t *at =
        (mesh->uv_indices ? mesh->uv_indices : mesh->indices) + 3 * (size_t)triangle;
    if (!mesh->uvs || at[0] == LR_NO_INDEX || at[1] == LR_NO_INDEX || at[2] == LR_NO_INDEX)
        return false;
    float scale = 1 / (weights[0] + weights[1] + weights[2]);
    UNROLLED for (size_t i = 0; i < 2; i++) uv[i] =
        (mesh->uvs[2 * (size_t)at[0] + i] * weights[0] +
         mesh->uvs[2 * (size_t)at[1] + i] * weights[1] +
         mesh->uvs[2 * (size_t)at[2] + i] * weights[2]) *
        scale;
    return true;
}

coverage coverage_at(const lr_material_table *table, const lr_geometry *geometry, uint32_t triangle,
                     const float weights[3])
{
    const lr_flat_material *material = lr_material_of(table, geometry, triangle);
    if (!(material->traits & LR_TRAIT_PASSABLE))
        return COVER_SOLID;
    const lr_material_detail *detail = &table->details.items[material->detail];
    lr_map map = detail->maps[LR_MAP_opacity];
    if (map.texture == LR_NO_INDEX || material->traits & LR_TRAIT_MEDIUM)
        return COVER_UNKNOWN;
    const lr_flat_image *image = &table->maps.textures.items[map.texture].image;
    float uv[2];
    size_t x, y;
    if (image->width == 0 || image->flags & LR_IMAGE_SECOND_UVS ||
        !find_uv(geometry, triangle, weights, uv) ||
        !find_texel(image->across[0] * uv[0] + image->across[1] * uv[1] + image->across[2],
                    image->width, image->flags & LR_IMAGE_WRAP, &x) ||
        !find_texel(image->down[0] * uv[0] + image->down[1] * uv[1] + image->down[2], image->height,
                    image->flags >> LR_IMAGE_WRAP_BITS & LR_IMAGE_WRAP, &y))
        return COVER_UNKNOWN;
    float value = uniform_value(table->maps.bitmaps.items[image->bitmap], x, y, map.channel);
    if (value == 0)
        return COVER_CLEAR;
    return value * detail->opacity >= 1 && detail->opacity_cutoff < 1 && !geometry->alphas &&
                   !(material->traits & SEE_THROUGH)
               ? COVER_SOLID
               : COVER_UNKNOWN;
}
