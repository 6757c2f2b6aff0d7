/* Rays in fog whose density varies. Both methods are unbiased: they try for collisions as often as
 * a bound on the density would give them, and look the density up only there (Novák and others,
 * "Monte Carlo methods for volumetric light transport simulation", 2018). */
#ifndef LR_KERNEL_SHADING_TRACKING_H
#define LR_KERNEL_SHADING_TRACKING_H

#include "kernel/batch.h"

/* Fills in bank->tracked for rays that have been traced: for shadow rays the transmittance, by
 * ratio tracking, and for others where they scatter, by delta tracking; their transmittance is
 * then 0 or 1. */
void track_fog(const lr_batch *batch, ray_bank *bank, const slot_list *rays) PER_ISA(track_fog);

INLINE bool has_varying_fog(const lr_batch *batch)
{
    return batch->world->material_table->traits & LR_TRAIT_VARYING_FOG &&
           batch->context->mode == LR_MODE_PATH;
}

#endif
