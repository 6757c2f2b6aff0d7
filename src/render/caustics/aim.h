/* Where photons aim: a quadtree over each source's unit square, learnt from earlier photons. */
#ifndef LR_RENDER_CAUSTICS_AIM_H
#define LR_RENDER_CAUSTICS_AIM_H

#include "render/caustics/sources.h"

/* A photon that did some good. Summed over a region, `square` estimates the integral of that good,
 * squared. */
typedef struct {
    float u, v;
    uint32_t source;
    double square;
} lr_aim_sample;

typedef struct {
    float u, v, size;
    uint32_t source;
    double mass, mass_before;
} lr_aim_cell;

/* The leaves, source by source in Morton order, so that photons in a row start side by side. */
typedef LR_ARRAY(lr_aim_cell) lr_aim;

/* Reorders the samples. With `by_count`, a cell's mass is the number of samples in it. A share
 * `exploring` is spread evenly. */
bool lr_learn_aim(lr_aim *aim, lr_aim_sample *samples, size_t count, size_t source_count,
                  bool by_count, double exploring, lr_error *error);
/* Photons `first` to `first + count` of `total`, which together cover the cells evenly. */
void lr_fill_launches(const lr_aim *aim, const lr_photon_sources *sources, uint64_t seed,
                      size_t first, size_t count, size_t total, lr_launch *launches);

#endif
