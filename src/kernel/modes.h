/* The ways of turning camera rays, listed in batch->next, into batch->radiance. */
#ifndef LR_KERNEL_MODES_H
#define LR_KERNEL_MODES_H

#include "kernel/batch.h"

/* Both stop early if the render is cancelled. */
void trace_paths(lr_batch *batch) PER_ISA(trace_paths);
void trace_phong(lr_batch *batch) PER_ISA(trace_phong);

void trace_normals(lr_batch *batch) PER_ISA(trace_normals);
/* Fills in batch->sightings instead. */
void trace_sightings(lr_batch *batch) PER_ISA(trace_sightings);
bool probe(lr_batch *batch, lr_vec3 origin, lr_vec3 direction, double limit, lr_contact *contact)
    PER_ISA(probe);

#endif
