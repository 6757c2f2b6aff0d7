/* Perlin's gradient noise, with gradients from a hash instead of a table. */
#include "kernel/shading/texture.h"

/* The corner's gradient, about a unit long, dotted with the way from the corner. */
INLINE vf slope(vu corner, v3 from_corner)
{
    vu bits = remix(remix(corner));
    bits ^= bits >> 15;
    v3 gradient = {vto_float(bits & 1023), vto_float(bits >> 10 & 1023),
                   vto_float(bits >> 20 & 1023)};
    return v3_dot(v3_add_scaled(v3_grey(vsplat(-1)), gradient, vsplat(2.F / 1023)), from_corner);
}

INLINE vf fade(vf t)
{
    return t * t * t * POLYNOMIAL(t, 10, -15, 6);
}

static vf gradient_noise(v3 point, uint32_t seed)
{
    const uint32_t steps[3] = {0x8da6b343U, 0xd8163841U, 0xcb1ab31fU};
    v3 cell = {vfloor(point.x), vfloor(point.y), vfloor(point.z)}, at = v3_sub(point, cell);
    /* Far out, floats no longer tell cells apart. */
    at = (v3){vclamp(at.x, 0, 1), vclamp(at.y, 0, 1), vclamp(at.z, 0, 1)};
    vu first = vtruncate(cell.x) * steps[0] + vtruncate(cell.y) * steps[1] +
               vtruncate(cell.z) * steps[2] + seed;
    vf edges[4];
    UNROLLED for (uint32_t i = 0; i < 4; i++)
    {
        uint32_t y = i & 1, z = i >> 1;
        vu corner = first + (y * steps[1] + z * steps[2]);
        v3 from = {at.x, at.y - (float)y, at.z - (float)z};
        edges[i] = vlerp(slope(corner, from),
                         slope(corner + steps[0], (v3){at.x - 1, from.y, from.z}), fade(at.x));
    }
    return vlerp(vlerp(edges[0], edges[1], fade(at.y)), vlerp(edges[2], edges[3], fade(at.y)),
                 fade(at.z));
}

vf fractal_noise(v3 point, uint32_t octaves, uint32_t seed)
{
    vf sum = vsplat(0);
    for (uint32_t i = 0; i < octaves; i++) {
        float frequency = (float)(1U << i);
        sum +=
            gradient_noise(v3_scale(point, vsplat(frequency)), seed + i * 0x9e3779b9U) / frequency;
    }
    return sum;
}
