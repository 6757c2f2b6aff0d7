/* From a hit to the point that was hit. */
#ifndef LR_KERNEL_SHAPES_SURFACE_H
#define LR_KERNEL_SHAPES_SURFACE_H

#include "kernel/batch.h"
#include "kernel/shapes/shape.h"

/* All the rays hit `geometry`. `smooth` and `tinted` must start false. */
void find_surface(const lr_batch *batch, const ray_bank *bank, const lr_geometry *geometry,
                  const uint32_t *slots, const vray *ray, surface *found) PER_ISA(find_surface);

/* For rays in world space that hit `geometry` where `to_world` places it. */
void placed_surface(const lr_geometry *geometry, const vmatrix *to_world, const vray *ray, vf time,
                    bool textured, surface *found) PER_ISA(placed_surface);

#endif
