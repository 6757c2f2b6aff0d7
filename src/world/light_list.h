/* The lights that have a position, while they are being listed for the tree. */
#ifndef LR_WORLD_LIGHT_LIST_H
#define LR_WORLD_LIGHT_LIST_H

#include "base/transform.h"
#include "world/geometry.h"
#include "world/light_tree.h"
#include "world/tree.h"

typedef struct {
    lr_builder *builder;
    lr_world *world;
    LR_ARRAY(lr_box) boxes;
    LR_ARRAY(lr_light_leaf) leaves;
} lr_light_list;

static inline double lr_brightness(const float *color)
{
    return (color[0] + color[1] + color[2]) / 3;
}

/* `unit` and `cone` are the bounds and the cone of the light before its track places it. The cone's
 * axis is y or -y, and is carried as a normal if it spills. */
bool lr_light_list_add(lr_light_list *self, lr_light light, lr_bounds unit, lr_light_cone cone,
                       double power);

#endif
