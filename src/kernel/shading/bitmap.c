/* Filtering bitmaps, whose texels stay as the file stored them and are decoded here. */
#include "image/image.h"
#include "kernel/shading/texture.h"

/* The two texels on either side of a coordinate, and the weight of the second. */
typedef struct {
    vu first, second;
    vf part;
} neighbours;

/* Compares, so that even a NaN ends up in range. */
INLINE vf within(vf x, float most)
{
    return vselect(vless(x, vsplat(most)), vkeep(vpositive(x), x), vsplat(most));
}

static neighbours neighbours_of(vf coordinate, int size, lr_wrap wrap)
{
    if (wrap == LR_WRAP_REPEAT)
        coordinate -= vfloor(coordinate);
    else if (wrap == LR_WRAP_MIRROR)
        coordinate = vabs(coordinate - 2 * vfloor(0.5F * coordinate + 0.5F));
    float last = (float)(size - 1);
    vf place = within(coordinate, 1) * (float)size - 0.5F, first = vfloor(place),
       second = first + 1;
    vf part = place - first;
    if (wrap == LR_WRAP_REPEAT) {
        first = vselect(vnegative(first), vsplat(last), first);
        second = vkeep(vless_equal(second, vsplat(last)), second);
    }
    return (neighbours){vtruncate(within(first, last)), vtruncate(within(second, last)), part};
}

static vf decode_srgb(vf level)
{
    vf curved = vpow((level + 0.055F) * (1 / 1.055F), vsplat(2.4F));
    return vselect(vless_equal(level, vsplat(0.04045F)), level * (1 / 12.92F), curved);
}

static texel fetch(const lr_bitmap *bitmap, vu x, vu y, bool srgb)
{
    vu index = y * (uint32_t)bitmap->width + x;
    vf f[4];
    if (bitmap->format == LR_TEXELS_F32) {
        vload_rows4(bitmap->texels, 4, spill(index).at, f);
        return (texel){v3_from(f), f[3]};
    }
    if (bitmap->format == LR_TEXELS_U8) {
        vu packed = (vu)vgather(bitmap->texels, index);
        for (uint32_t i = 0; i < 4; i++)
            f[i] = vto_float(packed >> 8 * i & UINT8_MAX) * (1.F / UINT8_MAX);
    } else {
        vu packed[2] = {(vu)vgather(bitmap->texels, 2 * index),
                        (vu)vgather(bitmap->texels, 2 * index + 1)};
        for (uint32_t i = 0; i < 4; i++)
            f[i] = vto_float(packed[i / 2] >> 16 * (i % 2) & UINT16_MAX) * (1.F / UINT16_MAX);
    }
    for (int i = 0; srgb && i < 3; i++)
        f[i] = decode_srgb(f[i]);
    return (texel){v3_from(f), f[3]};
}

INLINE texel blend(texel a, texel b, vf part)
{
    return (texel){v3_lerp(a.color, b.color, part), vlerp(a.alpha, b.alpha, part)};
}

texel filter_bitmap(const lr_bitmap *bitmap, vpair uv, lr_wrap across, lr_wrap up, bool srgb)
{
    neighbours x = neighbours_of(uv.u, bitmap->width, across);
    neighbours y = neighbours_of(1 - uv.v, bitmap->height, up);
    texel above = blend(fetch(bitmap, x.first, y.first, srgb),
                        fetch(bitmap, x.second, y.first, srgb), x.part);
    texel below = blend(fetch(bitmap, x.first, y.second, srgb),
                        fetch(bitmap, x.second, y.second, srgb), x.part);
    return blend(above, below, y.part);
}
