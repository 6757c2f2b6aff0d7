/* Which rays go straight through a surface. */
#ifndef LR_KERNEL_INTEGRATORS_TRANSPARENCY_H
#define LR_KERNEL_INTEGRATORS_TRANSPARENCY_H

#include "kernel/interaction.h"

/* The share of a shadow ray's light that goes on. Only for a detailed material. */
INLINE v3 shadow_transmittance(const lr_batch *batch, const interaction *isect)
{
    (void)batch;
    return v3_grey(1 - isect->material.opacity);
}

#endif
