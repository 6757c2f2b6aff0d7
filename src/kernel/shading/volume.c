/* Henyey and Greenstein's phase function. Positive anisotropy scatters forward. */
#include "kernel/shading/bsdf.h"

static bsdf_value eval_fog(const lr_batch *batch, const material *self, const incidence *at,
                           v3 toward)
{
    (void)batch;
    vf g = vclamp(self->anisotropy, -0.999F, 0.999F);
    v3 gap = v3_add_scaled(toward, at->direction, -g);
    vf squared = v3_dot(gap, gap), pdf = (1 - g * g) * (0.25F / PI) / (squared * vsqrt(squared));
    return (bsdf_value){v3_scale(self->color, pdf), pdf, vsplat(0)};
}

static bsdf_sample sample_fog(const lr_batch *batch, const material *self, const incidence *at,
                              const bsdf_randoms *random)
{
    /* The usual inversion, rearranged so that it does not divide by g. */
    vf g = vclamp(self->anisotropy, -0.999F, 0.999F), even = 2 * random->direction.u - 1;
    vf lean = (even + g) / (1 + g * even), cosine = lean + 0.5F * g * (1 - lean * lean);
    v3 direction = direction_around(at->direction, 1 - cosine, random->direction.v);
    return (bsdf_sample){direction, self->color, eval_fog(batch, self, at, direction).pdf,
                         vno_lanes(), vsplat(0)};
}

const bsdf_class volume_bsdf = {.eval = eval_fog, .sample = sample_fog};
