/* The stage for paths that leave the scene. */
#ifndef LR_KERNEL_INTEGRATORS_BACKGROUND_H
#define LR_KERNEL_INTEGRATORS_BACKGROUND_H

#include "kernel/batch.h"

void add_background(lr_batch *batch, const slot_list *escaped) PER_ISA(add_background);

#endif
