/* Where a shot's items are at any time from 0, as the shutter opens, to 1, as it shuts. Each level
 * of nesting is blended on its own, so a group that turns swings its members along arcs. The world
 * is measured from the shot's origin; for an item in a shared group, it is that group's space. */
#ifndef LR_WORLD_MOTION_H
#define LR_WORLD_MOTION_H

#include "world/shot.h"

typedef struct {
    bool moves;
    double turn; /* at most this many radians over the whole shutter */
} lr_motion;

/* Between two poses; `part` runs from 0 at the earlier to 1 at the later. */
typedef struct {
    const lr_pose *earlier, *later;
    double part;
} lr_moment;

lr_moment lr_moment_at(const lr_shot *shot, double time);
/* The straight pieces of a path that does not turn. */
int lr_shot_segments(const lr_shot *shot);
/* The straight pieces that follow a motion closely: 0, or a multiple of lr_shot_segments. */
int lr_motion_segments(const lr_shot *shot, lr_motion motion);

lr_motion lr_item_motion(const lr_shot *shot, uint32_t item);
/* Unit shape to world. A single sphere's unit shape has radius 1 or -1. */
lr_transform lr_item_to_world(const lr_shot *shot, uint32_t item, double time);
/* The space that an item's fields are given in, to world. */
lr_transform lr_own_space_to_world(const lr_shot *shot, uint32_t item, double time);

lr_motion lr_view_motion(const lr_shot *shot);
lr_view lr_view_at(const lr_shot *shot, double time);

#endif
