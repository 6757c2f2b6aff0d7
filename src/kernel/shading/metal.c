/* The book's metal. basic.h samples it. */
#include "kernel/shading/bsdf.h"

static whitted_lobes whitted(const material *self, const incidence *at)
{
    (void)at;
    return (whitted_lobes){.reflected = self->color};
}

const bsdf_class metal_bsdf = {.whitted = whitted};
