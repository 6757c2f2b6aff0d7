/* Random patterns on the unit lattice: Perlin's noise, Worley's cells, and a hash. */
#ifndef LR_FORMULA_VECTOR_NOISE_H
#define LR_FORMULA_VECTOR_NOISE_H

#include "formula/vector/elementary.h"

/* Unrolled, the patterns are a large part of a build that is compiled for size. */
#ifdef __OPTIMIZE_SIZE__
#undef UNROLLED
#define UNROLLED
#endif

/* A lattice point is hashed from the sum of its coordinates times these. */
static const uint32_t lattice_steps[3] = {0x8da6b343U, 0xd8163841U, 0xcb1ab31fU};

INLINE vu scrambled(vu x)
{
    x = (x ^ x >> 16) * 0x7feb352dU;
    return (x ^ x >> 16) * 0x7feb352dU;
}

/* Three numbers from 0 to 1023. */
INLINE void ten_bit_fields(vu bits, vf fields[3])
{
    bits ^= bits >> 15;
    UNROLLED for (int axis = 0; axis < 3; axis++) fields[axis] =
        vto_float(bits >> 10 * axis & 1023);
}

INLINE vf unit_fraction(vu bits)
{
    return vto_float(bits >> 8) * 0x1p-24F;
}

/* The sum for the lowest corner of the point's cell, and the way from there to the point. */
INLINE vu lattice_cell(const vf point[3], uint32_t seed, vf within[3])
{
    vu sum = vsplat_u(seed);
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        vf cell = vround_down(point[axis]);
        within[axis] = point[axis] - cell;
        sum +=
            vtruncate(vleast(vsplat(2e9F), vgreatest(vsplat(-2e9F), cell))) * lattice_steps[axis];
    }
    return sum;
}

/* ---- Noise ---- */

/* The most that noise and its derivatives can be, whatever the gradients at the corners: found by
 * giving each corner its worst gradient, at points all over a cell. */
typedef struct {
    float value, slope, curvature, twist; /* f, f_x, f_xx and f_xy */
} noise_limits;

/* Perlin's twelve gradients reach 1.0364, and are scaled to reach 1. */
#define NOISE_SCALE 0.9648F
static const noise_limits edge_noise_limits = {1, 3.62F, 11.7F, 10.5F};
static const noise_limits texture_noise_limits = {1.501F, 4.65F, 17.4F, 13.7F};

/* Toward the middle of a cube's edge (Perlin, 2002), or for a texture anywhere in the cube. */
INLINE void corner_gradient(vu corner, bool of_texture, vf gradient[3])
{
    vu bits = scrambled(corner);
    if (of_texture) {
        ten_bit_fields(bits, gradient);
        UNROLLED for (int axis = 0; axis < 3; axis++) gradient[axis] =
            vfma(gradient[axis], vsplat(2.F / 1023), vsplat(-1));
        return;
    }
    vf first = vflip_sign(vsplat(NOISE_SCALE), (vf)bits);
    vf second = vflip_sign(vsplat(NOISE_SCALE), (vf)(bits << 1));
    const vi third = (vi)vsplat_u(INT32_MAX / 3), choice = (vi)(bits << 2);
    vm no_x = vless_i(choice, -third), no_z = vless_i(third, choice);
    gradient[0] = vkeep(~no_x, first);
    gradient[1] = vselect(no_x, first, vkeep(no_z, second));
    gradient[2] = vkeep(~no_z, second);
}

/* Gives the value and then, if `with_gradient`, its three derivatives. */
INLINE void noise_at(const vf point[3], uint32_t seed, bool of_texture, bool with_gradient,
                     vf results[4])
{
    const int parts = with_gradient ? 4 : 1;
    vf within[3], corners[8][4];
    vu first = lattice_cell(point, seed, within);
    UNROLLED for (uint32_t i = 0; i < 8; i++)
    {
        uint32_t x = i & 1, y = i >> 1 & 1, z = i >> 2;
        vf *gradient = &corners[i][1];
        corner_gradient(first +
                            (x * lattice_steps[0] + y * lattice_steps[1] + z * lattice_steps[2]),
                        of_texture, gradient);
        corners[i][0] =
            vfma(gradient[0], within[0] - (float)x,
                 vfma(gradient[1], within[1] - (float)y, gradient[2] * (within[2] - (float)z)));
    }
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        vf t = within[axis], fade = t * t * t * POLYNOMIAL(t, 10, -15, 6), bell = t - t * t;
        const int pairs = 4 >> axis;
        UNROLLED for (int i = 0; i < pairs; i++)
        {
            vf rise = corners[2 * i + 1][0] - corners[2 * i][0];
            UNROLLED for (int j = 0; j < parts; j++) corners[i][j] =
                vlerp(corners[2 * i][j], corners[2 * i + 1][j], fade);
            corners[i][1 + axis] = vfma(30 * bell * bell, rise, corners[i][1 + axis]);
        }
    }
    UNROLLED for (int j = 0; j < parts; j++) results[j] = corners[0][j];
}

/* ---- The hash ---- */

INLINE vf hash_cell(vf x)
{
    return vround_down(vfma(x, vsplat(1024), vsplat(0.5F)));
}

INLINE vf hash_at(const vf point[3])
{
    vu bits = vsplat_u(0x2545f491U);
    UNROLLED for (int axis = 0; axis < 3; axis++) bits =
        scrambled(bits + (vu)hash_cell(point[axis]) + lattice_steps[axis]);
    return unit_fraction(scrambled(bits));
}

/* ---- Cells ---- */

/* Only the 27 cells around a point are searched. They hold every site within 1 of it, so distances
 * stop at 1, and are then exact and continuous. */
typedef struct {
    vf distance, next_distance; /* to the nearest site, and to the second nearest */
    vf number;
    vf away[3]; /* from the nearest site to the point */
} voronoi_cell;

INLINE voronoi_cell voronoi_at(const vf point[3])
{
    vf within[3], nearest = vsplat(INFINITY), next = vsplat(1);
    vu first = lattice_cell(point, 0x68e31da4U, within), winner = first;
    voronoi_cell found = {0};
    for (int i = 0; i < 27; i++) {
        const int step[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        vu bits = scrambled(first + ((uint32_t)step[0] * lattice_steps[0] +
                                     (uint32_t)step[1] * lattice_steps[1] +
                                     (uint32_t)step[2] * lattice_steps[2]));
        vf away[3], squared = vsplat(0);
        ten_bit_fields(bits, away);
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            away[axis] = vfma(away[axis], vsplat(-1.F / 1023), within[axis] - (float)step[axis]);
            squared = vfma(away[axis], away[axis], squared);
        }
        vm nearer = vless(squared, nearest);
        next = vleast(next, vgreatest(nearest, squared));
        nearest = vleast(nearest, squared);
        winner = vselect_u(nearer, bits, winner);
        UNROLLED for (int axis = 0; axis < 3; axis++) found.away[axis] =
            vselect(nearer, away[axis], found.away[axis]);
    }
    found.distance = vsqrt(vleast(nearest, vsplat(1)));
    found.next_distance = vsqrt(next);
    found.number = unit_fraction(scrambled(winner));
    return found;
}

INLINE vf voronoi_slope(const voronoi_cell *cell, int axis)
{
    return vkeep(vless(cell->distance, vsplat(1)), cell->away[axis] / (cell->distance + FLT_MIN));
}

#endif
