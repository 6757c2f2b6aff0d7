/* What a survey says about where light comes from. */
#ifndef LR_RENDER_GUIDING_EVIDENCE_H
#define LR_RENDER_GUIDING_EVIDENCE_H

#include "render/guiding/portals.h"
#include "render/survey.h"

/* Of the light that paths find by bouncing. Direct light is left out: it varies much from pixel to
 * pixel, which is no noise. */
typedef struct {
    double mean, variance;
    double sky; /* the mean radiance found by bounces that leave the scene */
} lr_moments;

/* A path counts as at most `ceiling`, so that one firefly cannot mislead. */
lr_moments lr_moments_of(const lr_survey *survey, double ceiling);

/* The bounces that could be guided, for each path. */
double lr_mean_bounces(const lr_survey *survey);

/* The survey must have such bounces. */
lr_room lr_room_of(const lr_survey *survey);

enum { LR_MAX_BRIGHT_RAYS = 2048 };

/* Picks bounces by the light that they found, either among those that left the scene or
 * among the rest. Gives their number. */
size_t lr_bright_rays(const lr_survey *survey, const lr_room *room, double ceiling, bool escaped,
                      lr_bright_ray rays[LR_MAX_BRIGHT_RAYS]);

#endif
