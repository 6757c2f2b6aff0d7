/* The book's glass. basic.h samples it. */
#include "kernel/shading/bsdf.h"

static whitted_lobes whitted(const material *self, const incidence *at)
{
    vf reflectance = glass_reflectance(at->cosine, index_ratio(self->ior, at->front));
    return (whitted_lobes){v3_zero(), v3_scale(self->color, reflectance),
                           v3_scale(self->color, 1 - reflectance)};
}

const bsdf_class dielectric_bsdf = {.whitted = whitted};
