/* Shared groups. Each is a geometry whose tree is over instances of its own. */
#ifndef LR_WORLD_GROUPS_H
#define LR_WORLD_GROUPS_H

#include "world/builder.h"

/* Places the items at the top, or in the shared group that the builder is set to. */
bool lr_place_items(lr_builder *self);
/* Places the items of all shared groups, then builds the trees over instances, the world's last. */
bool lr_finish_instances(lr_builder *self);

#endif
