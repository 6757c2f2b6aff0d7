/* Recording paths, so that the renderer can learn from them. */
#ifndef LR_KERNEL_INTEGRATORS_VERTEX_LOG_H
#define LR_KERNEL_INTEGRATORS_VERTEX_LOG_H

#include "kernel/interaction.h"

/* Appends `lanes` to batch->log.  */
void log_vertices(lr_batch *batch, const interaction *isect, vm lanes, vu flags, vf weight,
                  v3 direction, vf pdf) PER_ISA(log_vertices);
/* Once the bounce's shadow rays are in: completes the vertices from `first` on. */
void log_collected(lr_batch *batch, size_t first) PER_ISA(log_collected);

#endif
