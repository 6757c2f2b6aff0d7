/* Starting photons. */
#ifndef LR_KERNEL_INTEGRATORS_LAUNCH_H
#define LR_KERNEL_INTEGRATORS_LAUNCH_H

#include "kernel/batch.h"

/* In a photon's history: its light is a point, whose power is the same in any medium. */
enum { PHOTON_FROM_POINT = 1 << 16 };

/* Lists the photons in batch->next. Each one's throughput is its flux, and its pdf starts at 1. */
void launch_photons(lr_batch *batch, const lr_volley *volley) PER_ISA(launch_photons);

#endif
