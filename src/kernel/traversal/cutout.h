/* Looking through cut-outs, such as leaves, without leaving the tree. Where the texels around a hit
 * are all clear the hit is ignored, and where all are solid it blocks a shadow ray. Any other hit
 * is left to the integrator, so this saves time and decides nothing differently. */
#ifndef LR_KERNEL_TRAVERSAL_CUTOUT_H
#define LR_KERNEL_TRAVERSAL_CUTOUT_H

#include "kernel/shapes/triangle.h"

typedef enum { COVER_CLEAR, COVER_UNKNOWN, COVER_SOLID } coverage;

/* `weights` are the corners', times any one factor. The geometry must have a `material`. */
coverage coverage_at(const lr_material_table *table, const lr_geometry *geometry, uint32_t triangle,
                     const float weights[3]) PER_ISA(coverage_at);

#endif
