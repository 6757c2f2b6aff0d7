/* What every ray but the camera's sees of a shadow catcher: a diffuse surface. The rest is in
 * integrators/catcher.c. */
#include "kernel/shading/bsdf.h"

static bsdf_value eval(const lr_batch *batch, const material *self, const incidence *at, v3 toward)
{
    return lambertian_bsdf.eval(batch, self, at, toward);
}

static whitted_lobes whitted(const material *self, const incidence *at)
{
    return lambertian_bsdf.whitted(self, at);
}

const bsdf_class shadow_catcher_bsdf = {.eval = eval, .whitted = whitted};
