/* Glowing shapes as lights: one for each primitive, or for two triangles that make a parallelogram.
 */
#ifndef LR_WORLD_GLOWING_SHAPES_H
#define LR_WORLD_GLOWING_SHAPES_H

#include "world/light_list.h"

bool lr_list_glowing_shapes(lr_light_list *list);

#endif
