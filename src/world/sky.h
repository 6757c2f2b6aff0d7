/* The table by which an image background is sampled. */
#ifndef LR_WORLD_SKY_H
#define LR_WORLD_SKY_H

#include "world/builder.h"

bool lr_measure_sky(lr_builder *self);

#endif
