/* One primitive of a geometry that has a tree: where it is, and its row in a leaf. */
#ifndef LR_WORLD_PRIMITIVES_H
#define LR_WORLD_PRIMITIVES_H

#include "accel/axes.h"
#include "world/world.h"

lr_vec3 lr_sphere_center(const lr_geometry *geometry, size_t sphere, double time);
/* Of one and of all, over the whole shutter. */
lr_extent lr_primitive_extent(const lr_geometry *geometry, size_t primitive);
lr_bounds lr_primitive_bounds(const lr_geometry *geometry);
lr_hulls lr_primitive_hulls(const lr_geometry *geometry);
size_t lr_leaf_fields(const lr_geometry *geometry);
/* Writes the fields after the id, `stride` apart, and gives the primitive's extent. */
lr_extent lr_write_primitive(const lr_geometry *geometry, size_t primitive, float *place,
                             size_t stride);

#endif
