/* The passes that are averaged over samples.  */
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

INLINE void store_aov(lr_batch *batch, const uint32_t *slots, size_t aov, v3 value)
{
    vstore_rows4(batch->aovs[0][aov], STRIDE_OF(batch->aovs[0]), slots,
                 (vf[]){value.x, value.y, value.z, vsplat(0)});
}

INLINE void record_aovs(lr_batch *batch, const interaction *isect, vm solid)
{
    if (batch->bounce || !batch->context->aovs)
        return;
#define X(PASS, name)                                                                              \
    if (LR_AOV_##PASS < batch->context->pass_aovs)                                                 \
        store_aov(batch, isect->slots, LR_AOV_##PASS, v3_keep(solid, name##_aov(isect)));
    LR_AOVS(X)
#undef X
}

/* The denoiser's guides are a normal and an albedo too, but of what mirrors and glass show. Each
 * surface overwrites them until the path has bounced off one that is not smooth. */
INLINE void store_guides(lr_batch *batch, const uint32_t *slots, vm lanes, v3 normal, v3 albedo)
{
    size_t first = batch->context->pass_aovs;
    v3 values[] = {normal, v3_min(albedo, v3_grey(vsplat(1)))};
    for (size_t i = 0; i < 2; i++) {
        v3 before = v3_load_rows(batch->aovs[0][first + i], STRIDE_OF(batch->aovs[0]), slots);
        store_aov(batch, slots, first + i, v3_select(lanes, values[i], before));
    }
}

INLINE bool has_guides(const lr_batch *batch)
{
    return batch->context->aovs > batch->context->pass_aovs;
}

/* For the modes whose guides stop at the first surface. */
INLINE void record_first_hit(lr_batch *batch, const interaction *isect, vm solid)
{
    record_aovs(batch, isect, solid);
    if (!batch->bounce && has_guides(batch))
        store_guides(batch, isect->slots, solid, normal_aov(isect), albedo_aov(isect));
}

#endif
