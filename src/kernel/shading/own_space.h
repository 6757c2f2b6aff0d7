/* From the world into the space in which a material's formulas are read. */
#ifndef LR_KERNEL_SHADING_OWN_SPACE_H
#define LR_KERNEL_SHADING_OWN_SPACE_H

#include "kernel/batch.h"
#include "kernel/track.h"
#include "world/own_space.h"

/* The inverse transpose of each material's matrix, with its origin. */
INLINE vmatrix own_space_of(const lr_batch *batch, const uint32_t *slots, vu material_index)
{
    LOAD_FIELDS(row, lr_own_space, track, 4, batch->world->spaces, spill(material_index).at);
    vu first = INTEGER(row, track.first);
    if (!vany(~vis(first, 0)))
        return splat_matrix(batch->world->matrices.items);
    vmatrix to_world =
        track_at(batch->world, first, INTEGER(row, track.segments), load_times(batch, slots));
    return inverse_transpose(&to_world);
}

INLINE v3 own_point(const vmatrix *space, v3 point)
{
    return matrix_dots(space, v3_sub(point, space->origin));
}

#endif
