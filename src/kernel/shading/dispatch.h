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

#endif
