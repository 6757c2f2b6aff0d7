/* Elementary functions for formulas. A script may pass anything, so unlike the kernel's own these
 * take radians, cover every float, and give NaNs and infinities where C's do. */
#ifndef LR_FORMULA_VECTOR_ELEMENTARY_H
#define LR_FORMULA_VECTOR_ELEMENTARY_H

#include "base/polynomial.h"

#include <float.h>
#include <math.h>

#define HALF_TURN 3.14159265F

/* A NaN stays one. */
INLINE vf limited(vf x, float low, float high)
{
    return vleast(vgreatest(x, vsplat(low)), vsplat(high));
}

INLINE vm equal(vf a, vf b)
{
    return vless_equal(a, b) & vless_equal(b, a);
}

/* sin(x - turns * pi), for the `turns` that leave at most a quarter turn. Pi is split so that the
 * first products are exact (Cody and Waite). */
INLINE vf sine_of_rest(vf x, vf turns)
{
    vf rest = vfma(turns, vsplat(-3.140625F), x);
    rest = vfma(turns, vsplat(-9.67502593994140625e-4F), rest);
    rest = limited(vfma(turns, vsplat(-1.509957990978376e-7F), rest), -1.58F, 1.58F);
    vf square = rest * rest;
    vf series = POLYNOMIAL(square, -1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880, -2.45e-8F);
    return vfma(rest * square, series, rest);
}

/* Adding this rounds to a whole number, and leaves that number in the low bits. */
#define ROUNDER 0x1.8p23F

INLINE vf sine(vf x)
{
    vf whole = vfma(x, vsplat(1 / HALF_TURN), vsplat(ROUNDER));
    return (vf)((vu)sine_of_rest(x, whole - ROUNDER) ^ (vu)whole << 31);
}

INLINE vf cosine(vf x)
{
    vf whole = vfma(x, vsplat(1 / HALF_TURN), vsplat(0.5F)) + ROUNDER;
    return (vf)((vu)sine_of_rest(x, whole - ROUNDER - 0.5F) ^ (vu)whole << 31);
}

/* A y of -0 counts as 0. */
INLINE vf angle_of(vf y, vf x)
{
    vf across = vleast(vabs(x), vsplat(1e38F)), up = vleast(vabs(y), vsplat(1e38F));
    vm steep = vless(across, up);
    vf low = vselect(steep, across, up), high = vselect(steep, up, across);
    vm wide = vless(0.41421356F * high, low); /* past a sixteenth of a turn */
    vf t = vselect(wide, low - high, low) /
           vgreatest(vselect(wide, low + high, high), vsplat(FLT_MIN));
    vf angle = t * POLYNOMIAL(t * t, 1, -1.F / 3, 1.F / 5, -1.F / 7, 1.F / 9, -1.F / 11, 1.F / 13,
                              -1.F / 15);
    angle += vkeep(wide, vsplat(HALF_TURN / 4));
    angle = vselect(steep, HALF_TURN / 2 - angle, angle);
    angle = vselect(vnegative(x), HALF_TURN - angle, angle);
    return vselect(vnegative(y), -angle, angle);
}

/* Results too small for a normal float are 0, since arithmetic on them is slow. */
INLINE vf exponential(vf x)
{
    x = limited(x, -88, 89);
    vf shifted = vfma(x, vsplat(1.44269504F), vsplat(ROUNDER)), whole = shifted - ROUNDER;
    vf rest = vfma(whole, vsplat(2.12194440e-4F), vfma(whole, vsplat(-0.693359375F), x));
    vf series = POLYNOMIAL(rest, 2, 2, 1, 1.F / 3, 1.F / 12, 1.F / 60, 1.F / 360, 1.F / 2520);
    return vkeep(~vless(x, vsplat(-86)), (vf)(((vu)shifted + 126) << 23)) * series;
}

INLINE vf logarithm(vf x)
{
    const uint32_t root_half = 0x3f3504f3;
    vu shifted = (vu)vgreatest(x, vsplat(FLT_MIN)) - root_half;
    vf mantissa = (vf)((shifted & 0x7fffff) + root_half);
    vf s = (mantissa - 1) / (mantissa + 1);
    vf finite = vfma(vto_float((vu)((vi)shifted >> 23)), vsplat(0.69314718F),
                     s * POLYNOMIAL(s * s, 2, 2.F / 3, 2.F / 5, 2.F / 7, 2.F / 9));
    vf special =
        vselect(vnegative(x), vsplat(NAN), vselect(equal(x, vsplat(0)), vsplat(-INFINITY), x));
    return vselect(vpositive(x) & vless(x, vsplat(INFINITY)), finite, special);
}

INLINE vm is_whole(vf x)
{
    return vless_equal(x, vround_down(x));
}

INLINE vf power(vf base, vf exponent)
{
    vf size = exponential(exponent * logarithm(vabs(base)));
    vf signed_size = vselect(is_whole(0.5F * exponent), size, -size);
    vf result =
        vselect(vnegative(base), vselect(is_whole(exponent), signed_size, vsplat(NAN)), size);
    return vselect(equal(exponent, vsplat(0)) | equal(base, vsplat(1)), vsplat(1), result);
}

INLINE vf mixed(vf a, vf b, vf t)
{
    return vfma(a, 1 - t, b * t);
}

INLINE vf eased(vf x)
{
    vf t = limited(x, 0, 1);
    return t * t * vfma(t, vsplat(-2), vsplat(3));
}

INLINE vf smooth_least(vf a, vf b, vf width)
{
    vf overlap = width - vabs(a - b);
    return vleast(a, b) - vkeep(vpositive(overlap), overlap * (overlap / (4 * width)));
}

#endif
