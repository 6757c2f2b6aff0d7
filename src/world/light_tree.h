/* The tree over lights that have a position. */
#ifndef LR_WORLD_LIGHT_TREE_H
#define LR_WORLD_LIGHT_TREE_H

#include "world/builder.h"

/* Takes over `boxes`. Both arrays have an entry for each light. */
bool lr_build_light_tree(lr_builder *self, lr_box *boxes, const float *powers);

#endif
