/* Matrices at a ray's time. */
#ifndef LR_KERNEL_TRACK_H
#define LR_KERNEL_TRACK_H

#include "kernel/record.h"
#include "world/world.h"

/* Between entry `index` and the next, a `part` of the way. */
typedef struct {
    vu index;
    vf part;
} vmoment;

/* Times are below 1, but a product can round up to the last entry. */
INLINE vmoment moment_in(vu segments, vf time)
{
    vf place = time * vto_float(segments);
    vu index = vtruncate(vmax(vmin(place, vto_float(segments) - 1), vsplat(0)));
    return (vmoment){index, place - vto_float(index)};
}

/* `stride` is in floats, so the matrices may be the first members of larger records. */
INLINE vmatrix load_matrices(const void *matrices, size_t stride, vu index)
{
    DECLARE_RECORD(m, lr_matrix);
    load_fields(matrices, stride, spill(index).at, m_count, m);
#define COLUMN(i)                                                                                  \
    {                                                                                              \
        NUMBER(m, rows[0][i]), NUMBER(m, rows[1][i]), NUMBER(m, rows[2][i])                        \
    }
    return (vmatrix){COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3)};
#undef COLUMN
}

INLINE vmatrix splat_matrix(const lr_matrix *matrix)
{
    v3 columns[4];
    UNROLLED for (int i = 0; i < 4; i++) columns[i] =
        (v3){vsplat(matrix->rows[0][i]), vsplat(matrix->rows[1][i]), vsplat(matrix->rows[2][i])};
    return (vmatrix){columns[0], columns[1], columns[2], columns[3]};
}

INLINE vmatrix blend_matrices(const vmatrix *a, const vmatrix *b, vf t)
{
    return (vmatrix){v3_lerp(a->x, b->x, t), v3_lerp(a->y, b->y, t), v3_lerp(a->z, b->z, t),
                     v3_lerp(a->origin, b->origin, t)};
}

static inline vmatrix track_at(const lr_world *world, vu first, vu segments, vf time)
{
    vm moving = ~vis(segments, 0);
    if (!vany(moving))
        return load_matrices(world->matrices.items, STRIDE_OF(lr_matrix), first);
    vmoment now = moment_in(segments, time);
    vu index = first + now.index;
    vmatrix early = load_matrices(world->matrices.items, STRIDE_OF(lr_matrix), index);
    vmatrix late = load_matrices(world->matrices.items, STRIDE_OF(lr_matrix),
                                 vselect_u(moving, index + 1, index));
    return blend_matrices(&early, &late, now.part);
}

/* How much of one segment of a sphere's motion has been made. */
INLINE vf segment_progress(vf time, uint32_t segment, uint32_t segments)
{
    return vclamp(vfma(time, vsplat((float)segments), vsplat(-(float)segment)), 0, 1);
}

#endif
