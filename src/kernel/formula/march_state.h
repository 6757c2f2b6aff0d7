/* The rays of one march. They go in step, as columns that are packed after each round, so that the
 * interpreter always gets long runs of live points. */
#ifndef LR_KERNEL_FORMULA_MARCH_STATE_H
#define LR_KERNEL_FORMULA_MARCH_STATE_H

#include "kernel/formula/march.h"

enum { CHUNK = 512, COLUMN = CHUNK + LANES };

/* Distances are from `origin`, where the ray enters the box, so that they are precise. */
typedef struct {
    v3 origin, direction;
    vf from, step, end;
    vf side;     /* 1 outside the solid, -1 inside */
    vf height;   /* side * formula at `from`, or 0 if that is not known */
    vf shortest; /* a step this short needs no proof */
    union {
        vf jump_by;     /* stepping by bounds: the formula seems to jump before here */
        vf small_steps; /* stepping by distance: how many in a row */
    };
    vf index; /* in the chunk, as a float's bits */
} marcher;

/* A crossing between `from` and `to`. The heights are side * formula, halved by the Illinois rule.
 */
typedef struct {
    v3 origin, direction;
    vf from, to, side, from_height, to_height;
    vf last_moved; /* 1 if `from`, -1 if `to` */
    vf unused, index;
} bracket;

enum { FIELDS = sizeof(marcher) / sizeof(vf) };
_Static_assert(sizeof(bracket) == sizeof(marcher), "both are kept in a pack");

typedef union {
    marcher ray;
    bracket bracket;
    vf fields[FIELDS];
} packed;

typedef struct {
    _Alignas(64) uint32_t columns[FIELDS][COLUMN];
    size_t count;
} pack;

typedef struct {
    const lr_implicit *implicit;
    const atomic_bool *cancel;
    float first_step, coarsest;
    pack by_bounds, by_distance, brackets;
    /* By index: how far along the given ray the box begins, and the hit from there. */
    _Alignas(64) float entries[COLUMN], hits[COLUMN];
    _Alignas(64) float points[3][COLUMN], values[COLUMN];
} march;

INLINE void load_packed(const pack *from, size_t i, packed *into)
{
    UNROLLED for (int j = 0; j < FIELDS; j++) into->fields[j] = vload(from->columns[j] + i);
}

/* The pack may be the one being read, if that has been read at least as far. */
INLINE void append_packed(pack *to, vm chosen, const packed *from)
{
    size_t count = to->count, added = 0;
    UNROLLED for (int j = 0; j < FIELDS; j++) added =
        vcompress(to->columns[j] + count, chosen, (vu)from->fields[j]);
    to->count = count + added;
}

/* Gives the count, and empties the pack for refilling in place. Spare lanes repeat the last, so
 * that they compute nothing slow. */
static inline size_t reopen(pack *self)
{
    size_t count = self->count;
    for (int j = 0; j < FIELDS; j++)
        pad_slots(self->columns[j], count);
    self->count = 0;
    return count;
}

INLINE size_t whole_vectors(size_t count)
{
    return (count + LANES - 1) / LANES * LANES;
}

INLINE vm live_lanes(size_t i, size_t count)
{
    return vfirst_lanes(count - i);
}

INLINE void store_point(float columns[3][COLUMN], size_t i, v3 point)
{
    vstore(columns[0] + i, point.x);
    vstore(columns[1] + i, point.y);
    vstore(columns[2] + i, point.z);
}

static inline void evaluate_points(march *self, size_t count)
{
    evaluate_formula(self->implicit->def.formula,
                     (const float *[]){self->points[0], self->points[1], self->points[2]},
                     (float *[]){self->values}, whole_vectors(count));
}

/* Whether the formula's value is on the other side. A NaN is outside. */
INLINE vm has_crossed(vf side, vf value)
{
    return vnegative(side) ^ vnegative(value);
}

INLINE void record_hits(march *self, vm lanes, vf index, vf distance)
{
    for (unsigned bits = vbits(lanes); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        self->hits[((vu)index)[lane]] = distance[lane];
    }
}

#endif
