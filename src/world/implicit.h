/* Placing implicit solids. */
#ifndef LR_WORLD_IMPLICIT_H
#define LR_WORLD_IMPLICIT_H

#include "world/geometry.h"

bool lr_place_implicit(lr_builder *self, uint32_t item, lr_merged *loose);

#endif
