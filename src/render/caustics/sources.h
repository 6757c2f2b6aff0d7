/* The lights that cast photons, in a few clusters that each learn where to aim. */
#ifndef LR_RENDER_CAUSTICS_SOURCES_H
#define LR_RENDER_CAUSTICS_SOURCES_H

#include "render/job.h"

enum { LR_MAX_SOURCES = 24 };

typedef struct {
    uint32_t light; /* as in lr_launch */
    float position[3];
    double power, power_before; /* of those before it in its source */
} lr_emitter;

typedef struct {
    LR_ARRAY(lr_emitter) emitters;
    double irradiance; /* about what they give, unfocused, near the casters */
    size_t count;
    size_t firsts[LR_MAX_SOURCES + 1]; /* where each source's emitters start */
    lr_media media[LR_MAX_SOURCES];
} lr_photon_sources;

/* Decides which light photons carry, and notes that in `caustics`, whose centre and radius are set.
 * Bounces find a light easily unless it is much brighter than the scene's `usual` radiance. */
bool lr_list_sources(const lr_job *job, double usual, lr_caustics *caustics,
                     lr_photon_sources *sources, lr_error *error);
/* Picks one of a source's lights by power, with `pick` from 0 to 1, and divides the weight by its
 * chance. */
void lr_pick_emitter(const lr_photon_sources *sources, double pick, lr_launch *launch);

#endif
