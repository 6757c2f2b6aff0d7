/* The intersection stage. */
#ifndef LR_KERNEL_TRACE_H
#define LR_KERNEL_TRACE_H

#include "kernel/batch.h"

/* Finds each ray's nearest hit within its limit. `coherent` rays come straight from the camera. */
void trace(lr_batch *batch, ray_bank *bank, const slot_list *rays, bool coherent) PER_ISA(trace);

/* Not for misses. */
INLINE vu instance_of_hit(const ray_bank *bank, const uint32_t *slots, vu hit)
{
    vu instance = hit >> HIT_INSTANCE_SHIFT;
    vm other = vis(instance, HIT_OTHER_INSTANCE);
    return vany(other) ? vselect_u(other, (vu)vgather(bank->instances, vload_u(slots)), instance)
                       : instance;
}

#endif
