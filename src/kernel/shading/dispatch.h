/* Each lane by its own kind of material. */
#ifndef LR_KERNEL_SHADING_DISPATCH_H
#define LR_KERNEL_SHADING_DISPATCH_H

#include "kernel/shading/basic.h"

bsdf_value eval_bsdf(const lr_batch *batch, const material *self, const incidence *at, v3 toward)
    PER_ISA(eval_bsdf);
/* Replaces the lanes that sample_basic leaves out. */
void sample_detailed(const lr_batch *batch, const material *self, const incidence *at,
                     const bsdf_randoms *random, bsdf_sample *result) PER_ISA(sample_detailed);
whitted_lobes whitted_bsdf(const material *self, const incidence *at) PER_ISA(whitted_bsdf);

INLINE bsdf_sample sample_bsdf(const lr_batch *batch, const material *self, const incidence *at,
                               sampler random, bool has_lights)
{
    vpair spot = draw_pair(batch, random, FOR_DIRECTION);
    bsdf_sample basic = sample_basic(self, at, spot, has_lights);
    if (!self->detailed)
        return basic;
    /* A copy, so that the first can stay in registers. */
    bsdf_sample detailed = basic;
    sample_detailed(batch, self, at,
                    &(bsdf_randoms){.direction = spot, .choice = draw_one(batch, random, FOR_LOBE)},
                    &detailed);
    return detailed;
}

#endif
