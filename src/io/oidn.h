/* Open Image Denoise, if the build has it. The library is loaded when a denoiser is first made. */
#ifndef LR_IO_OIDN_H
#define LR_IO_OIDN_H

#include "base/threads.h"

/* One run of the filter. Images have `width` x `height` pixels, and the guides 3 floats each. */
typedef struct {
    int width, height;
    const float *noisy;           /* `channels` floats in every 4 */
    int channels;                 /* 3 or 1 */
    const float *albedo, *normal; /* optional; normals count only beside an albedo */
    float *clean;                 /* `channels` floats a pixel */
} lr_oidn_task;

/* Several threads may share a denoiser, and a forked child may go on using its parent's. It stops
 * with LR_ERROR_CANCELLED when `effort` or lr_keep_going says so. */
bool lr_oidn_run(lr_denoiser *denoiser, const lr_oidn_task *task, lr_effort effort,
                 lr_error *error);

#endif
