/* From the world into the space in which a material's formulas are read. */
#ifndef LR_KERNEL_SHADING_OWN_SPACE_H
#define LR_KERNEL_SHADING_OWN_SPACE_H

#include "base/vec3.h"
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

/* The world's zero need not be the scene's. */
INLINE v3 scene_point(const lr_world *world, v3 point)
{
    float origin[3];
    vec3_to_floats(world->origin, origin);
    return v3_add(point, v3_splat(origin));
}

#endif
