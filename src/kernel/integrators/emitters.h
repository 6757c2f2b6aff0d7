/* Reading the glow of the point that a light sample aims at, whatever lies in between. */
#ifndef LR_KERNEL_INTEGRATORS_EMITTERS_H
#define LR_KERNEL_INTEGRATORS_EMITTERS_H

#include "kernel/batch.h"
#include "kernel/lights/light.h"

INLINE void store_target(shadow_row *rows, size_t stride, const uint32_t *slots, v3 weight,
                         const light_sample *light)
{
    DECLARE_RECORD(row, shadow_row);
    SET_VECTOR(row, weight, weight);
    NUMBER(row, side) = light->side;
    NUMBER(row, instance) = (vf)light->instance;
    NUMBER(row, primitive) = (vf)light->primitive;
    store_fields((float *)rows, stride, slots, row_count, row);
}

/* Takes rays in the shadow bank, with their targets in batch->shadows. Multiplies each weight by
 * the glow, or by 0 if the ray finds none, and moves the ray's origin to just before it. */
void find_emitters(lr_batch *batch, slot_list *rays) PER_ISA(find_emitters);

#endif
