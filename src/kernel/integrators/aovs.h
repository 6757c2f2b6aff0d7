/* The passes that are averaged over samples. They also guide the denoiser. */
#ifndef LR_KERNEL_INTEGRATORS_AOVS_H
#define LR_KERNEL_INTEGRATORS_AOVS_H

#include "kernel/interaction.h"

INLINE v3 normal_aov(const interaction *isect)
{
    return isect->incoming.normal;
}

INLINE v3 albedo_aov(const interaction *isect)
{
    return v3_min(isect->material.color, v3_grey(vsplat(1)));
}

INLINE void store_aov(lr_batch *batch, const uint32_t *slots, lr_aov aov, v3 value)
{
    vstore_rows4(batch->aovs[0][aov], STRIDE_OF(batch->aovs[0]), slots,
                 (vf[]){value.x, value.y, value.z, vsplat(0)});
}

INLINE void record_aovs(lr_batch *batch, const interaction *isect, vm solid)
{
    if (batch->bounce || !batch->context->aovs)
        return;
#define X(PASS, name)                                                                              \
    store_aov(batch, isect->slots, LR_AOV_##PASS, v3_keep(solid, name##_aov(isect)));
    LR_AOVS(X)
#undef X
}

#endif
