/* Boxes round a solid and its parts. */
#ifndef LR_SCENE_SOLID_BOUNDS_H
#define LR_SCENE_SOLID_BOUNDS_H

#include "scene/solid.h"

/* A box for each node, over the whole shutter and under `outer`; the caller frees them. A box is
 * empty if its node holds nothing, and infinite on each side where that has no end. */
lr_bounds *lr_solid_bounds(const lr_solid_poses *poses, const lr_transform *outer, lr_error *error);

static inline bool bounds_is_finite(lr_bounds box)
{
    return vec3_is_finite(box.min) && vec3_is_finite(box.max) && !bounds_is_empty(box);
}

static inline lr_bounds bounds_overlap(lr_bounds a, lr_bounds b)
{
    lr_bounds both = {vec3_max(a.min, b.min), vec3_min(a.max, b.max)};
    bool holds_any =
        both.min.x <= both.max.x && both.min.y <= both.max.y && both.min.z <= both.max.z;
    return holds_any ? both : bounds_empty();
}

#endif
