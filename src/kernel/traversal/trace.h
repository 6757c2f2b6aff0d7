/* The intersection stage. */
#ifndef LR_KERNEL_TRAVERSAL_TRACE_H
#define LR_KERNEL_TRAVERSAL_TRACE_H

#include "kernel/batch.h"

/* Finds each ray's nearest hit within its limit. `coherent` rays come straight from the camera. */
void trace(lr_batch *batch, ray_bank *bank, const slot_list *rays, bool coherent) PER_ISA(trace);

#endif
