/* The ways of turning camera rays, listed in batch->next, into batch->radiance. */
#ifndef LR_KERNEL_INTEGRATORS_INTEGRATORS_H
#define LR_KERNEL_INTEGRATORS_INTEGRATORS_H

#include "kernel/batch.h"

/* Both stop early if the render is cancelled. */
void trace_paths(lr_batch *batch) PER_ISA(trace_paths);
void trace_phong(lr_batch *batch) PER_ISA(trace_phong);

/* The bytes that Phong mode needs after its batch. */
extern const size_t phong_branches_size PER_ISA(phong_branches_size);

void trace_photons(lr_batch *batch, const lr_volley *volley) PER_ISA(trace_photons);
void trace_normals(lr_batch *batch) PER_ISA(trace_normals);
/* Fills in batch->first_hits instead. */
void trace_first_hits(lr_batch *batch) PER_ISA(trace_first_hits);
bool probe(lr_batch *batch, lr_vec3 origin, lr_vec3 direction, double tmax,
           lr_probe_result *contact) PER_ISA(probe);

#endif
