/* Normals from an OBJ's smoothing groups. */
#ifndef LR_IO_MODEL_SMOOTHING_GROUPS_H
#define LR_IO_MODEL_SMOOTHING_GROUPS_H

#include "io/model/builder.h"

/* Gives each corner that is in a group and lacks a normal the mean of that group's faces at its
 * vertex. */
bool lr_smooth_groups(lr_builder *builder, lr_error *error);

#endif
