/* Placing every shape but the spheres. */
#ifndef LR_WORLD_SHAPES_H
#define LR_WORLD_SHAPES_H

#include "world/builder.h"

bool lr_place_shapes(lr_builder *self);

#endif
