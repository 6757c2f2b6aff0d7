/* The first stage: a ray and a fresh path for each sample. */
#ifndef LR_KERNEL_CAMERA_H
#define LR_KERNEL_CAMERA_H

#include "kernel/batch.h"

typedef enum {
    AIM_RANDOM, /* over the pixel, the lens and the shutter */
    AIM_EVEN,   /* over the pixel and the shutter, alike for all pixels, starting at the centre */
    AIM_CENTER  /* as the shutter opens */
} camera_aim;

/* Slots follow the runs in order, and are listed in batch->next. */
void start_paths(lr_batch *batch, const lr_run *runs, size_t count, camera_aim aim)
    PER_ISA(start_paths);

#endif
