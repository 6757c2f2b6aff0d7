/* Open Image Denoise, if the build has it. */
#ifndef LR_IO_DENOISE_H
#define LR_IO_DENOISE_H

#include "luaray.h"

#include <stdatomic.h>

/* Denoises a picture in place, guided by albedo and normal passes of its size, and marks it so.
 * Several threads may share a denoiser. Setting `cancel` ends it with LR_ERROR_CANCELLED, and
 * leaves the picture as it was. */
bool lr_denoise(lr_denoiser *denoiser, lr_image *picture, const lr_image *albedo,
                const lr_image *normal, const atomic_bool *cancel, lr_error *error);

#endif
