/* Adaptive sampling. */
#ifndef LR_RENDER_ADAPTIVE_H
#define LR_RENDER_ADAPTIVE_H

#include "render/film.h"

/* Raises the targets of pixels that are still noisy, up to `cap`. Each sample number that a round
 * spans costs `shared_cost` samples, however few pixels take it. */
bool lr_raise_targets(lr_film *film, uint32_t cap, double shared_cost, lr_error *error);

#endif
