/* Interval arithmetic. Rounding is monotonic, so the same float operation on the ends bounds the
 * float values between them; only approximated functions need slack. Ends are kept finite, which
 * keeps 0 * infinity out of the bounds. */
#ifndef LR_FORMULA_VECTOR_INTERVAL_H
#define LR_FORMULA_VECTOR_INTERVAL_H

#include "formula/vector/elementary.h"
#include "luaray/formula.h"

/* The error of the approximated functions, as a share of their scale. */
#define APPROXIMATION 1e-6F

typedef struct {
    vf low, high; /* of the values that are not NaNs */
    vu nan;       /* LR_NAN_*; an operation that passes NaNs on joins them with | */
} interval;

/* An end that is itself a NaN says nothing. */
INLINE interval made_finite(interval a)
{
    const vf most = vsplat(FLT_MAX);
    return (interval){vleast(vgreatest(-most, a.low), most), vgreatest(vleast(most, a.high), -most),
                      a.nan};
}

INLINE vu nan_where(vm somewhere, vm everywhere)
{
    return vselect_u(everywhere, vsplat_u(LR_NAN_EVERYWHERE),
                     vselect_u(somewhere, vsplat_u(LR_NAN_MAYBE), vsplat_u(LR_NAN_NOWHERE)));
}

/* A later step can turn an infinity into a NaN, which finite ends would not show. */
INLINE vu pole_where(vm lanes)
{
    return nan_where(lanes, vno_lanes());
}

INLINE vm holds_zero(interval a)
{
    return vless_equal(a.low, vsplat(0)) & vless_equal(vsplat(0), a.high);
}

INLINE vf magnitude(interval a)
{
    return vmax(-a.low, a.high);
}

INLINE interval widened(interval a, vf slack)
{
    return (interval){a.low - slack, a.high + slack, a.nan};
}

/* Each end moves by a share of itself, so that signs and zeros stay. */
INLINE interval widened_by_share(interval a, float share)
{
    a = made_finite(a);
    return (interval){a.low - share * vabs(a.low), a.high + share * vabs(a.high), a.nan};
}

INLINE interval hull_of(vf a, vf b, vf c, vf d, vu nan)
{
    return (interval){vmin(vmin(a, b), vmin(c, d)), vmax(vmax(a, b), vmax(c, d)), nan};
}

/* Where the mask holds, the ends become `low` and `high`. */
INLINE interval replaced(interval a, vm mask, float low, float high)
{
    return (interval){vselect(mask, vsplat(low), a.low), vselect(mask, vsplat(high), a.high),
                      a.nan};
}

INLINE interval interval_add(interval a, interval b)
{
    return (interval){a.low + b.low, a.high + b.high, a.nan | b.nan};
}

INLINE interval interval_negate(interval a)
{
    return (interval){-a.high, -a.low, a.nan};
}

INLINE interval interval_mul(interval a, interval b)
{
    return hull_of(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high, a.nan | b.nan);
}

INLINE interval interval_mul_add(interval a, interval b, interval c)
{
    vf low = vmin(vmin(vfma(a.low, b.low, c.low), vfma(a.low, b.high, c.low)),
                  vmin(vfma(a.high, b.low, c.low), vfma(a.high, b.high, c.low)));
    vf high = vmax(vmax(vfma(a.low, b.low, c.high), vfma(a.low, b.high, c.high)),
                   vmax(vfma(a.high, b.low, c.high), vfma(a.high, b.high, c.high)));
    return (interval){low, high, a.nan | b.nan | c.nan};
}

INLINE interval interval_div(interval a, interval b)
{
    vm straddles = vnegative(b.low) & vpositive(b.high), flipped = vnegative(b.low);
    vu nan = a.nan | b.nan | pole_where(holds_zero(b));
    /* With the divisor made positive, two quotients are enough. One that ends at 0 has one sign. */
    vf low = vselect(flipped, -a.high, a.low), high = vselect(flipped, -a.low, a.high);
    vf near = vabs(vselect(flipped, b.high, b.low)), far = vabs(vselect(flipped, b.low, b.high));
    interval quotient = {low / vselect(vnegative(low), near, far),
                         high / vselect(vpositive(high), near, far), nan};
    return replaced(quotient, straddles, -FLT_MAX, FLT_MAX);
}

INLINE interval interval_abs(interval a)
{
    return (interval){vmax(vmax(a.low, -a.high), vsplat(0)), magnitude(a), a.nan};
}

/* Where b is a NaN, the result is a. */
INLINE interval interval_min(interval a, interval b)
{
    return (interval){vmin(a.low, b.low),
                      vselect(vis(b.nan, LR_NAN_NOWHERE), vmin(a.high, b.high), a.high), a.nan};
}

INLINE interval interval_max(interval a, interval b)
{
    return (interval){vselect(vis(b.nan, LR_NAN_NOWHERE), vmax(a.low, b.low), a.low),
                      vmax(a.high, b.high), a.nan};
}

INLINE interval interval_floor(interval a)
{
    return (interval){vround_down(a.low), vround_down(a.high), a.nan};
}

INLINE interval interval_fract(interval a)
{
    interval whole = interval_floor(a), rest = {a.low - whole.low, a.high - whole.low, a.nan};
    return replaced(rest, vless(whole.low, whole.high), 0, 1);
}

INLINE interval interval_square(interval a)
{
    a = interval_abs(a);
    return (interval){a.low * a.low, a.high * a.high, a.nan};
}

/* For the functions that give a NaN below 0. */
INLINE interval without_negatives(interval a)
{
    return (interval){vmax(a.low, vsplat(0)), vmax(a.high, vsplat(0)),
                      a.nan | nan_where(vnegative(a.low), vnegative(a.high))};
}

INLINE interval interval_sqrt(interval a)
{
    a = without_negatives(a);
    return (interval){vsqrt(a.low), vsqrt(a.high), a.nan};
}

INLINE interval interval_exp(interval a)
{
    return widened_by_share((interval){exponential(a.low), exponential(a.high), a.nan},
                            APPROXIMATION);
}

INLINE interval log_of_ends(interval a)
{
    a = without_negatives(a);
    return widened_by_share((interval){logarithm(a.low), logarithm(a.high), a.nan}, APPROXIMATION);
}

INLINE interval interval_log(interval a)
{
    a.nan |= pole_where(holds_zero(a));
    return log_of_ends(a);
}

INLINE interval interval_pow(interval base, interval exponent)
{
    /* A negative base gives a number only for a whole exponent, and then one of either sign. */
    vm any_sign = vnegative(base.low) & vless_equal(exponent.low, vround_down(exponent.high));
    interval size = interval_abs(base), positive = without_negatives(base);
    size.low = vselect(any_sign, size.low, positive.low);
    size.high = vselect(any_sign, size.high, positive.high);
    size = interval_exp(interval_mul(exponent, made_finite(log_of_ends(size))));
    /* x ^ 0 and 1 ^ x are 1 even for a NaN. */
    vm may_be_one = ~vis(size.nan, LR_NAN_NOWHERE);
    vu nan = positive.nan | exponent.nan | pole_where(holds_zero(base) & vnegative(exponent.low));
    return (interval){vselect(any_sign, -size.high, vkeep(~may_be_one, size.low)),
                      vselect(may_be_one, vmax(size.high, vsplat(1)), size.high),
                      vselect_u(any_sign | may_be_one, nan & LR_NAN_MAYBE, nan)};
}

/* Of a wave with the given values at the ends, and a crest `crest` turns from 0. */
INLINE interval interval_wave(interval a, vf first, vf last, float crest)
{
    const vf per_radian = vsplat(0.5F / HALF_TURN);
    vf from = vfma(a.low, per_radian, vsplat(-crest)),
       to = vfma(a.high, per_radian, vsplat(-crest));
    vm imprecise = vless(vsplat(8192), magnitude(a));
    vm has_crest = vless_equal(from, vround_down(to)) | imprecise;
    vm has_trough = vless_equal(from + 0.5F, vround_down(to + 0.5F)) | imprecise;
    interval wave = {vselect(has_trough, vsplat(-1), vmin(first, last)),
                     vselect(has_crest, vsplat(1), vmax(first, last)), a.nan};
    return widened_by_share(wave, APPROXIMATION);
}

INLINE interval interval_atan2(interval y, interval x)
{
    interval angle = hull_of(angle_of(y.low, x.low), angle_of(y.low, x.high),
                             angle_of(y.high, x.low), angle_of(y.high, x.high), y.nan | x.nan);
    vm wraps = vnegative(x.low) & vnegative(y.low) & holds_zero(y);
    return widened_by_share(replaced(angle, wraps, -HALF_TURN, HALF_TURN), APPROXIMATION);
}

INLINE interval interval_select(interval x, interval a, interval b)
{
    vm only_a = vpositive(x.low) & vis(x.nan, LR_NAN_NOWHERE);
    vm only_b = ~vpositive(x.high) | vis(x.nan, LR_NAN_EVERYWHERE);
    interval first = {vselect(only_b, b.low, a.low), vselect(only_b, b.high, a.high),
                      vselect_u(only_b, b.nan, a.nan)};
    interval second = {vselect(only_a, a.low, b.low), vselect(only_a, a.high, b.high),
                       vselect_u(only_a, a.nan, b.nan)};
    return (interval){vmin(first.low, second.low), vmax(first.high, second.high),
                      ((first.nan | second.nan) & LR_NAN_MAYBE) | (first.nan & second.nan)};
}

INLINE interval mix_at(interval a, interval b, vf t)
{
    vf from_a[2] = {a.low * (1 - t), a.high * (1 - t)}, from_b[2] = {b.low * t, b.high * t};
    interval first = {vmin(from_a[0], from_a[1]), vmax(from_a[0], from_a[1]), a.nan};
    interval second = {vmin(from_b[0], from_b[1]), vmax(from_b[0], from_b[1]), b.nan};
    return made_finite(interval_add(widened_by_share(first, 4 * FLT_EPSILON),
                                    widened_by_share(second, 4 * FLT_EPSILON)));
}

/* It is linear in t, so its extremes are at the ends of t. */
INLINE interval interval_mix(interval a, interval b, interval t)
{
    interval first = mix_at(a, b, t.low), last = mix_at(a, b, t.high);
    return (interval){vmin(first.low, last.low), vmax(first.high, last.high), first.nan | t.nan};
}

INLINE interval interval_ease(interval a)
{
    interval ends = widened_by_share((interval){eased(a.low), eased(a.high), a.nan}, APPROXIMATION);
    return (interval){vselect(vless(a.low, vsplat(1)), ends.low, vsplat(1)), ends.high, a.nan};
}

/* It rises with a and b, and falls with the width. A NaN in either of the last two is passed by. */
INLINE interval interval_smooth_min(interval a, interval b, interval width)
{
    vf high = smooth_least(a.high, b.high, width.low);
    interval ends = {smooth_least(a.low, b.low, width.high),
                     vselect(vis(b.nan | width.nan, LR_NAN_NOWHERE), high, a.high), a.nan};
    return widened(widened_by_share(ends, APPROXIMATION), APPROXIMATION * magnitude(width));
}

INLINE interval interval_jump(interval a)
{
    vf size = vkeep(vless(a.low, a.high), vsplat(FLT_MAX));
    return (interval){-size, size, a.nan & LR_NAN_MAYBE};
}

#endif
