/* Placing single spheres and sets of them. */
#ifndef LR_WORLD_SPHERES_H
#define LR_WORLD_SPHERES_H

#include "world/builder.h"

/* Places giants, and merges all that it can. */
bool lr_merge_spheres(lr_builder *self);
/* Makes an instance of an item that was left, if it is a sphere or a set. */
bool lr_place_spheres(lr_builder *self, uint32_t item);

#endif
