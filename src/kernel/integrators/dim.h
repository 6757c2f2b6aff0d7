/* A stage for paths that do not scatter in fog. */
#ifndef LR_KERNEL_INTEGRATORS_DIM_H
#define LR_KERNEL_INTEGRATORS_DIM_H

#include "kernel/integrators/media.h"

static inline void dim_paths(lr_batch *batch, slot_list *rays)
{
    for (const uint32_t *slots = rays->slots; slots < rays->slots + rays->count; slots += LANES) {
        vray ray = load_rays(batch->bank.rays, slots);
        vpath path = load_paths(batch, slots);
        path.throughput =
            v3_mul(path.throughput, media_transmittance(batch, &batch->bank, slots, &ray));
        store_paths(batch, slots, path);
    }
}

#endif
