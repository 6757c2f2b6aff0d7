/* Elementary functions of vectors, good to about float precision, by Taylor series. */
#ifndef LR_KERNEL_VMATH_H
#define LR_KERNEL_VMATH_H

#include "base/polynomial.h"

#define PI 3.14159265F
/* The relative error of rounding to a float. */
#define ROUNDING 0x1p-24F
/* Added or compared with where a zero would divide. */
#define TINY 1e-37F

INLINE vf vclamp(vf x, float low, float high)
{
    return vmin(vmax(x, vsplat(low)), vsplat(high));
}

/* The root of what rounding may have made slightly negative. */
INLINE vf vsafe_sqrt(vf x)
{
    return vsqrt(vmax(x, vsplat(0)));
}

INLINE vf vfloor(vf x)
{
    vf whole = vto_float(vtruncate(x));
    return whole - vkeep(vless(x, whole), vsplat(1));
}

/* For |x| below 2^22. */
INLINE vf vround(vf x)
{
    return x + 0x1.8p23F - 0x1.8p23F;
}

typedef struct {
    vf sine, cosine;
} vangle;

/* Of an angle given in whole turns. */
INLINE vangle vsincos(vf turns)
{
    vf half = (turns - vround(turns)) * PI, square = half * half;
    vf s = half *
           POLYNOMIAL(square, 1, -1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880, -1.F / 39916800);
    vf c = POLYNOMIAL(square, 2, -1, 1.F / 12, -1.F / 360, 1.F / 20160, -1.F / 1814400,
                      1.F / 239500800);
    return (vangle){s * c, vfma(-2 * s, s, vsplat(1))};
}

/* The angle of (x, y) in turns, from -0.5 to 0.5. */
INLINE vf vatan2(vf y, vf x)
{
    vf low = vmin(vabs(x), vabs(y)), high = vmax(vabs(x), vabs(y)) + TINY;
    vm wide = vless(0.41421356F * high, low); /* past a sixteenth of a turn */
    vf t = vselect(wide, low - high, low) / vselect(wide, low + high, high);
    vf turns = t * POLYNOMIAL(t * t, 1, -1.F / 3, 1.F / 5, -1.F / 7, 1.F / 9, -1.F / 11, 1.F / 13) *
               (0.5F / PI);
    turns += vkeep(wide, vsplat(0.125F));
    turns = vselect(vless(vabs(x), vabs(y)), 0.25F - turns, turns);
    return vflip_sign(vselect(vnegative(x), 0.5F - turns, turns), y);
}

INLINE vf vexp(vf x)
{
    vf power = vclamp(x * 1.44269504F, -100, 100), whole = vround(power);
    vf rest = (power - whole) * 0.69314718F;
    vf scale = (vf)((vtruncate(whole) + 127) << 23);
    return vkeep(vless(vsplat(-100), power),
                 scale * POLYNOMIAL(rest, 1, 1, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720));
}

/* Values below TINY count as TINY. */
INLINE vf vlog(vf x)
{
    const uint32_t root_half = 0x3f3504f3;
    vu shifted = (vu)vmax(x, vsplat(TINY)) - root_half;
    vf mantissa = (vf)((shifted & 0x7fffff) + root_half);
    vf s = (mantissa - 1) / (mantissa + 1);
    return vfma(vto_float((vu)((vi)shifted >> 23)), vsplat(0.69314718F),
                s * POLYNOMIAL(s * s, 2, 2.F / 3, 2.F / 5, 2.F / 7, 2.F / 9));
}

INLINE vf vpow(vf base, vf exponent)
{
    return vexp(vlog(base) * exponent);
}

/* Schlick's weight of the way from head-on reflectance to 1. */
INLINE vf schlick_weight(vf cosine)
{
    vf rest = vmax(1 - cosine, vsplat(0)), square = rest * rest;
    return square * square * rest;
}

/* MIS weight (Veach's power heuristic) of the strategy that drew a sample. Both densities are per
 * solid angle; a chosen_pdf of 0 means that no other strategy could have drawn it. */
INLINE vf mis_weight(vf chosen_pdf, vf other_pdf)
{
    vf ratio = vmin(other_pdf / chosen_pdf, vsplat(1e18F));
    return vselect(vpositive(chosen_pdf), 1 / vfma(ratio, ratio, vsplat(1)), vsplat(1));
}

#endif
