/* Placing every shape but the spheres. */
#ifndef LR_WORLD_SHAPES_H
#define LR_WORLD_SHAPES_H

#include "world/builder.h"

bool lr_place_shapes(lr_builder *self);

#define X(KIND, name, placement) bool lr_place_##placement(lr_builder *self, uint32_t item);
LR_OBJECT_KINDS(X) // NOLINT(readability-redundant-declaration): kinds share placements
#undef X

#endif
