/* An ideal diffuse surface. basic.h samples it. */
#include "kernel/shading/bsdf.h"

static bsdf_value eval(const lr_batch *batch, const material *self, const incidence *at, v3 toward)
{
    (void)batch;
    vf pdf = vmax(v3_dot(toward, at->normal), vsplat(0)) * (1 / PI);
    return (bsdf_value){v3_scale(self->color, pdf), pdf, vsplat(0)};
}

static whitted_lobes whitted(const material *self, const incidence *at)
{
    (void)at;
    return (whitted_lobes){.ambient = self->color};
}

const bsdf_class lambertian_bsdf = {.eval = eval, .whitted = whitted};
