/* Narrowing a step that holds one crossing down to a hit, by regula falsi with the Illinois rule.
 */
#ifndef LR_KERNEL_FORMULA_BRACKETS_H
#define LR_KERNEL_FORMULA_BRACKETS_H

#include "kernel/formula/march_state.h"

INLINE vf next_guess(const bracket *at, int round, float precision)
{
    vf part = at->from_height / (at->from_height - at->to_height), width = at->to - at->from;
    /* Halving needs no heights, and cannot be slowed by a jump. */
    vm usable = vpositive(part) & vless_equal(part, vsplat(1));
    part = vselect(round < 8 ? usable : vno_lanes(), part, vsplat(0.5F));
    vf margin = vmin(vsplat(0.5F * precision), 0.5F * width);
    return at->from + vmin(vmax(part * width, margin), width - margin);
}

static void narrow_brackets(march *self)
{
    enum { LAST_ROUND = 40 }; /* enough halvings for any float */
    const float precision = self->implicit->precision;
    for (int round = 0; self->brackets.count && !lr_cancelled(self->cancel); round++) {
        size_t count = reopen(&self->brackets);
        packed next;
        bracket *at = &next.bracket;
        for (size_t i = 0; i < count; i += LANES) {
            load_packed(&self->brackets, i, &next);
            store_point(self->points, i,
                        v3_add_scaled(at->origin, at->direction, next_guess(at, round, precision)));
        }
        evaluate_points(self, count);
        for (size_t i = 0; i < count; i += LANES) {
            load_packed(&self->brackets, i, &next);
            vf guess = next_guess(at, round, precision), value = vload(self->values + i);
            vm crossed = has_crossed(at->side, value), live = live_lanes(i, count);
            vf moved = vselect(crossed, vsplat(-1), vsplat(1));
            vf kept = vselect(vpositive(moved * at->last_moved), vsplat(0.5F), vsplat(1));
            at->from = vselect(crossed, at->from, guess);
            at->to = vselect(crossed, guess, at->to);
            at->from_height = vselect(crossed, kept * at->from_height, at->side * value + TINY);
            at->to_height = vselect(crossed, at->side * value, kept * at->to_height);
            at->last_moved = moved;
            vm done = round < LAST_ROUND ? vless_equal(at->to - at->from, vsplat(precision))
                                         : vall_lanes();
            record_hits(self, live & done, at->index, 0.5F * (at->from + at->to));
            append_packed(&self->brackets, live & ~done, &next);
        }
    }
}

#endif
