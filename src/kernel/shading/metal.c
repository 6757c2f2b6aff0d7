/* The book's metal. basic.h samples it. */
#include "kernel/shading/basic.h"

static bsdf_value eval(const lr_batch *batch, const material *self, const incidence *at, v3 toward)
{
    (void)batch;
    vf pdf = fuzz_pdf(vmin(self->fuzz, vsplat(1)), v3_normalize(mirrored(at)), toward);
    vf above = vkeep(vpositive(v3_dot(toward, at->normal)), pdf);
    return (bsdf_value){v3_scale(self->color, above), pdf, fuzz_share(self)};
}

static whitted_lobes whitted(const material *self, const incidence *at)
{
    (void)at;
    return (whitted_lobes){.reflected = self->color};
}

const bsdf_class metal_bsdf = {.eval = eval, .whitted = whitted};
