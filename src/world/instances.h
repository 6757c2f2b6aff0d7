/* Trees over instances. */
#ifndef LR_WORLD_INSTANCES_H
#define LR_WORLD_INSTANCES_H

#include "world/builder.h"

/* Over those from `first` up to `end`: the tree and bounds of `group`, or if that is NULL, the
 * world's tree. */
bool lr_add_instance_tree(lr_builder *self, uint32_t first, uint32_t end, lr_geometry *group);

#endif
