#include "kernel/shading/bitmap.h"

#include "image/image.h"

/* The two texels on either side of a coordinate, and the weight of the second. */
typedef struct {
    vu first, second;
    vf part;
} neighbours;

/* The four texels around a place: those above, then those below. */
typedef struct {
    indices corners[4];
    vf across, down;
} footprint;

/* Compares, so that even a NaN ends up in range. */
INLINE vf within(vf x, vf most)
{
    return vselect(vless(x, most), vkeep(vpositive(x), x), most);
}

INLINE neighbours neighbours_of(vf coordinate, vf size, vu wrap, vm nearest)
{
    vm repeats = vis(wrap, LR_WRAP_REPEAT), mirrors = vis(wrap, LR_WRAP_MIRROR);
    coordinate -= vkeep(repeats, vfloor(coordinate));
    if (vany(mirrors))
        coordinate =
            vselect(mirrors, vabs(coordinate - 2 * vfloor(0.5F * coordinate + 0.5F)), coordinate);
    vf place = within(coordinate, vsplat(1)) * size - vkeep(~nearest, vsplat(0.5F));
    vf first = vfloor(place), second = first + 1, last = size - 1;
    vf part = vkeep(~nearest, place - first);
    first = vselect(vnegative(first), vkeep(repeats, last), vmin(first, last));
    second = vselect(vless(last, second), vkeep(~repeats, last), second);
    return (neighbours){vtruncate(first), vtruncate(second), part};
}

INLINE footprint footprint_of(const bitmap_lookup *at)
{
    vm nearest = vhas(at->flags, LR_IMAGE_NEAREST);
    neighbours x = neighbours_of(at->place.u, at->width, at->flags & LR_IMAGE_WRAP, nearest);
    neighbours y = neighbours_of(at->place.v, at->height,
                                 at->flags >> LR_IMAGE_WRAP_BITS & LR_IMAGE_WRAP, nearest);
    vu above = y.first * vtruncate(at->width), below = y.second * vtruncate(at->width);
    return (footprint){{spill(above + x.first), spill(above + x.second), spill(below + x.first),
                        spill(below + x.second)},
                       x.part,
                       y.part};
}

INLINE vf decode_srgb(vf level)
{
    vf curved = vpow((level + 0.055F) * (1 / 1.055F), vsplat(2.4F));
    return vselect(vless_equal(level, vsplat(0.04045F)), level * (1 / 12.92F), curved);
}

/* The same for a code up to 255, with no logarithm: x^2.4 is x^2 times a polynomial in x - 1 that
 * meets x^0.4 at Chebyshev nodes. It is within 5e-6, and white is exactly 1. */
INLINE vf decode_srgb_byte(vf code)
{
    vf below_one = (code - UINT8_MAX) * (1 / (1.055F * UINT8_MAX)), x = below_one + 1;
    vf curved = x * x *
                POLYNOMIAL(below_one, 1, 0.400021065F, -0.116267787F, 0.170495987F, 1.09997815F,
                           5.97774165F, 16.6866119F, 25.9237938F, 20.8969023F, 6.91613188F);
    return vselect(vless(code, vsplat(10.5F)), code * (1 / (12.92F * UINT8_MAX)), curved);
}

INLINE texel unpack_bytes(vu packed, vm srgb)
{
    vf f[4];
    UNROLLED for (uint32_t i = 0; i < 4; i++)
    {
        vf code = vto_float(packed >> 8 * i & UINT8_MAX);
        f[i] = code * (1.F / UINT8_MAX);
        if (i < 3 && vany(srgb))
            f[i] = vselect(srgb, decode_srgb_byte(code), f[i]);
    }
    return (texel){v3_from(f), f[3]};
}

/* Plain loads, so that many materials in one vector cost no more than one. */
INLINE void fetch_bytes(lr_bitmap *const *bitmaps, const bitmap_lookup *at, const footprint *spot,
                        vm lanes, texel found[4])
{
    indices packed[4] = {0}, bitmap = spill(at->bitmap);
    for (unsigned left = vbits(lanes); left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        const uint32_t *texels = bitmaps[bitmap.at[lane]]->texels;
        UNROLLED for (int i = 0; i < 4; i++) packed[i].at[lane] = texels[spot->corners[i].at[lane]];
    }
    for (int i = 0; i < 4; i++)
        found[i] = unpack_bytes(vload_u(packed[i].at), at->srgb);
}

INLINE texel fetch_wide(const lr_bitmap *bitmap, vu index, vm srgb)
{
    vf f[4];
    if (bitmap->format == LR_TEXELS_F32) {
        vload_rows4(bitmap->texels, 4, spill(index).at, f);
        return (texel){v3_from(f), f[3]};
    }
    vu packed[2] = {(vu)vgather(bitmap->texels, 2 * index),
                    (vu)vgather(bitmap->texels, 2 * index + 1)};
    for (uint32_t i = 0; i < 4; i++) {
        f[i] = vto_float(packed[i / 2] >> 16 * (i % 2) & UINT16_MAX) * (1.F / UINT16_MAX);
        if (i < 3 && vany(srgb))
            f[i] = vselect(srgb, decode_srgb(f[i]), f[i]);
    }
    return (texel){v3_from(f), f[3]};
}

INLINE texel blend(texel a, texel b, vf part)
{
    return (texel){v3_lerp(a.color, b.color, part), vlerp(a.alpha, b.alpha, part)};
}

INLINE texel blend_corners(texel corners[4], const footprint *spot, vm by_alpha)
{
    /* Where all four are clear, this leaves the plain blend. */
    const float least_weight = 1e-6F;
    for (int i = 0; vany(by_alpha) && i < 4; i++)
        corners[i].color = v3_scale(corners[i].color,
                                    vselect(by_alpha, corners[i].alpha + least_weight, vsplat(1)));
    texel found = blend(blend(corners[0], corners[1], spot->across),
                        blend(corners[2], corners[3], spot->across), spot->down);
    if (vany(by_alpha))
        found.color =
            v3_scale(found.color, vselect(by_alpha, 1 / (found.alpha + least_weight), vsplat(1)));
    return found;
}

texel filter_bitmaps(lr_bitmap *const *bitmaps, const bitmap_lookup *lookup, vm lanes)
{
    footprint spot = footprint_of(lookup);
    vm bytes = lanes & vhas(lookup->flags, LR_IMAGE_BYTES);
    texel corners[4], found = {0};
    if (vany(bytes)) {
        fetch_bytes(bitmaps, lookup, &spot, bytes, corners);
        found = blend_corners(corners, &spot, lookup->by_alpha);
    }
    for (vm same, left = lanes & ~bytes; vany(left); left &= ~same) {
        uint32_t bitmap = lookup->bitmap[__builtin_ctz(vbits(left))];
        same = left & vis(lookup->bitmap, bitmap);
        for (int i = 0; i < 4; i++)
            corners[i] = fetch_wide(bitmaps[bitmap], (vu)vkeep(same, vload(spot.corners[i].at)),
                                    lookup->srgb);
        found = choose_texel(same, blend_corners(corners, &spot, lookup->by_alpha), found);
    }
    return found;
}

texel filter_bitmap(const lr_bitmap *bitmap, vpair uv, lr_wrap across, lr_wrap up, bool srgb)
{
    uint32_t flags = across | up << LR_IMAGE_WRAP_BITS;
    bitmap_lookup lookup = {
        .place = {uv.u, 1 - uv.v},
        .width = vsplat((float)bitmap->width),
        .height = vsplat((float)bitmap->height),
        .flags = vsplat_u(flags | (bitmap->format == LR_TEXELS_U8 ? LR_IMAGE_BYTES : 0)),
        .srgb = srgb ? vall_lanes() : vno_lanes()};
    return filter_bitmaps(&(lr_bitmap *){(lr_bitmap *)bitmap}, &lookup, vall_lanes());
}
