/* Trees over a geometry's primitives and over instances, with leaves laid out for the kernel. */
#ifndef LR_WORLD_TREE_H
#define LR_WORLD_TREE_H

#include "world/builder.h"

/* Each gives a new handle. */
lr_tree *lr_geometry_tree(lr_builder *self, lr_geometry *geometry);
lr_tree *lr_instance_tree(lr_builder *self, lr_box *boxes, size_t count);
lr_vec3 lr_sphere_center(const lr_geometry *geometry, size_t sphere, double time);

#endif
