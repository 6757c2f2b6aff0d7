/* Placing single spheres and sets of them. */
#ifndef LR_WORLD_SPHERES_H
#define LR_WORLD_SPHERES_H

#include "world/builder.h"

bool lr_place_spheres(lr_builder *self);

#endif
