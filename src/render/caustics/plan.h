/* Finding out whether a scene has caustics, and where photons should aim. */
#ifndef LR_RENDER_CAUSTICS_PLAN_H
#define LR_RENDER_CAUSTICS_PLAN_H

#include "render/caustics/aim.h"

typedef struct {
    lr_caustics caustics;
    lr_photon_sources sources;
    lr_aim aim;
    lr_point_column *points;
    double cells_per_pixel;
    double share; /* of the picture's brightness that photons bring; 0 if there are no caustics */
} lr_photon_plan;

/* Starts from {0}. Free the plan even if this fails. */
bool lr_plan_photons(lr_job *job, lr_photon_plan *plan, lr_error *error);
void lr_photon_plan_free(lr_photon_plan *plan);

/* The job's context, as photons see it. */
static inline lr_context lr_photon_context(const lr_job *job, const lr_photon_plan *plan)
{
    lr_context context = job->context;
    context.caustics = &plan->caustics;
    context.points = plan->points;
    return context;
}

#endif
