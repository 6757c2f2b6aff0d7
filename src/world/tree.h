/* Trees over a geometry's primitives and over instances, with leaves laid out for the kernel. */
#ifndef LR_WORLD_TREE_H
#define LR_WORLD_TREE_H

#include "accel/presplit.h"
#include "world/builder.h"
#include "world/primitives.h"

/* Each gives a new handle. `similar` may be NULL; if it is over as many primitives, it is refitted,
 * unless that makes a much worse tree. */
lr_tree *lr_geometry_tree(lr_builder *self, const lr_geometry *geometry, const lr_tree *similar);
/* Takes over the boxes. */
lr_tree *lr_instance_tree(lr_builder *self, lr_boxes *boxes, lr_hulls hulls);

#endif
