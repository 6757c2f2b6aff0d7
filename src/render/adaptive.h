/* Adaptive sampling. */
#ifndef LR_RENDER_ADAPTIVE_H
#define LR_RENDER_ADAPTIVE_H

#include "render/film.h"

/* Raises the targets of pixels that are still noisy, up to `cap`. */
bool lr_raise_targets(lr_film *film, uint32_t cap, lr_error *error);

#endif
