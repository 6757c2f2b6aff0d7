/* Listing all that light sampling can aim at: suns, points, and each primitive that glows. */
#ifndef LR_WORLD_LIGHTS_H
#define LR_WORLD_LIGHTS_H

#include "world/builder.h"

bool lr_list_lights(lr_builder *builder);

#endif
