/* What a shot works out from where its items lie: the world's origin, and what turns about what. */
#ifndef LR_WORLD_LAYOUT_H
#define LR_WORLD_LAYOUT_H

#include "world/shot.h"

/* Floats are too coarse at map coordinates, so the world is then built about a point near what
 * matters. Otherwise this gives zero. Without `has_camera`, only the shapes are looked at. */
lr_vec3 lr_choose_origin(const lr_shot *shot, bool has_camera);
/* Measures the items whose transforms turn within the latest pose, or on the way to it. */
bool lr_measure_turning(lr_shot *shot, int pose_count, lr_error *error);

#endif
