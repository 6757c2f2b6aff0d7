/* Spending shadow rays and bounces where guiding has learnt that light comes from. */
#ifndef LR_KERNEL_INTEGRATORS_GUIDING_H
#define LR_KERNEL_INTEGRATORS_GUIDING_H

#include "kernel/interaction.h"
#include "kernel/lights/portals.h"

INLINE const lr_portals *windows_of(const lr_batch *batch)
{
    const lr_guide *guide = batch->context->guide;
    return guide && guide->windows.count ? &guide->windows : NULL;
}

INLINE const lr_portals *foci_of(const lr_batch *batch)
{
    const lr_guide *guide = batch->context->guide;
    return guide && guide->foci.count ? &guide->foci : NULL;
}

/* Replaces some lanes of `light` with a sample of the sky through a window, and gives those lanes.
 * Their weight leaves out the sky's radiance. */
vm sample_windows(const lr_batch *batch, const receiver *at, sampler random, light_sample *light)
    PER_ISA(sample_windows);

/* Samples a mixture of the foci and the BSDF, and gives its density in `pdf`. The sample's own pdf
 * stays the BSDF's, which is what light sampling weighs itself against. */
bsdf_sample sample_guided(const lr_batch *batch, const interaction *isect, sampler random, vf *pdf)
    PER_ISA(sample_guided);

#endif
