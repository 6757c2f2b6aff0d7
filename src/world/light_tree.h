/* The tree that lets a point choose among lights by their power, distance and direction (Conty
 * Estevez and Kulla, "Importance sampling of many lights with adaptive tree splitting", 2018). */
#ifndef LR_WORLD_LIGHT_TREE_H
#define LR_WORLD_LIGHT_TREE_H

#include "base/vec3.h"
#include "world/builder.h"

/* The directions in which light leaves; see lr_light_node. */
typedef struct {
    lr_vec3 axis;
    double angle; /* from the axis, in radians */
    bool spills;
} lr_light_cone;

#define LR_EVERY_WAY ((lr_light_cone){{0, 1, 0}, LR_PI, false})

typedef struct {
    lr_light_cone cone;
    float power;
    uint32_t light;
} lr_light_leaf;

/* A box's id is its place in `leaves`. Takes over `boxes`, which is from malloc. */
bool lr_build_light_tree(lr_builder *self, lr_box *boxes, const lr_light_leaf *leaves,
                         size_t count);

#endif
