/* Denoising a picture's colour and alpha. */
#ifndef LR_IO_DENOISE_H
#define LR_IO_DENOISE_H

#include "base/threads.h"

/* Denoises a picture in place, guided by its albedo and normal passes if it has them, and marks it
 * so. A failure, or being cancelled, leaves the picture as it was. */
bool lr_denoise_in_place(lr_denoiser *denoiser, lr_image *picture, lr_effort effort,
                         lr_error *error);

/* The same in two steps, so that other threads can read the picture during the long first one. The
 * second frees what the first gives. */
float *lr_denoise_compute(lr_denoiser *denoiser, const lr_image *picture, lr_effort effort,
                          lr_error *error);
void lr_denoise_apply(lr_image *picture, float *clean);

#endif
