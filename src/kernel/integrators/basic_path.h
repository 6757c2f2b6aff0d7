/* The path tracer's shading, cut down for scenes like the book's: basic materials under a sky.
 * It gives the same bytes, and keeps a hit in registers where the full one cannot. */
#ifndef LR_KERNEL_INTEGRATORS_BASIC_PATH_H
#define LR_KERNEL_INTEGRATORS_BASIC_PATH_H

#include "kernel/batch.h"

/* Whether shade_basic serves for hits on this geometry. */
bool is_basic(const lr_batch *batch, const lr_geometry *geometry) PER_ISA(is_basic);
void shade_basic(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays)
    PER_ISA(shade_basic);

#endif
