/* A round takes pixels from the samples they have up to a count, in units of one tile and one slice
 * of samples. Its units depend on the image and the counts alone, never on the threads. */
#ifndef LR_RENDER_ROUND_H
#define LR_RENDER_ROUND_H

#include "render/film.h"

typedef struct {
    uint32_t begin, end; /* samples, counted from first_sample */
    uint32_t slice;      /* samples of one pixel in a unit */
    uint32_t tile_width, tile_height, columns;
    uint64_t tiles, units; /* unit u is of tile u % tiles; no units means that all is done */
} lr_round;

typedef struct {
    uint32_t begin, end;
} lr_sample_span;

/* The samples that some pixel lacks of `goal`, or of its own target if that is lower; {0} if none.
 */
lr_sample_span lr_samples_due(const lr_film *film, uint32_t goal);
/* A round toward those. `goal` is 0 if the span has been cut short. A `progressive` round at most
 * doubles the samples while they are few. */
lr_round lr_plan_round(const lr_film *film, lr_sample_span due, uint32_t goal, bool progressive);
/* One sample of every pixel, whatever it has. */
lr_round lr_plan_centers(const lr_film *film);
/* Both give the number of runs, at most LR_BATCH_SIZE. */
size_t lr_unit_runs(const lr_round *round, const lr_film *film, uint64_t unit, lr_run *runs);
size_t lr_tile_pixels(const lr_round *round, const lr_film *film, uint64_t unit, lr_run *runs);

#endif
