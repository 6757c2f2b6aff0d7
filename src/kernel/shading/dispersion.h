/* Glass whose index depends on the wavelength. A path picks one at the first such glass. */
#ifndef LR_KERNEL_SHADING_DISPERSION_H
#define LR_KERNEL_SHADING_DISPERSION_H

#include "kernel/batch.h"

#define SHORTEST_WAVELENGTH 410.F /* nm */
#define LONGEST_WAVELENGTH 680.F

/* The same at every bounce of a path. */
INLINE vf wavelength_of(const lr_batch *batch, sampler random)
{
    vf part = draw_from(batch->context->points, random, 0, FOR_TIME).v;
    return vlerp(vsplat(SHORTEST_WAVELENGTH), vsplat(LONGEST_WAVELENGTH), part);
}

/* Cauchy's formula, through `ior` at 587.6 nm with an Abbe number of 20 / dispersion. */
INLINE vf dispersed_ior(vf ior, vf dispersion, vf wavelength)
{
    const float d = 1 / (587.6F * 587.6F), f = 1 / (486.1F * 486.1F), c = 1 / (656.3F * 656.3F);
    vf shift = (1 / (wavelength * wavelength) - d) * (1 / (20 * (f - c)));
    return vmax(vfma((ior - 1) * dispersion, shift, ior), vsplat(1e-3F));
}

INLINE vf bell(vf wavelength, float peak, float width)
{
    vf away = (wavelength - peak) * (1 / width);
    return vexp(-0.5F * away * away);
}

/* A smooth spectrum, with a little red at its violet end. Each channel is divided by its mean over
 * the wavelengths, so white light stays white. */
INLINE v3 wavelength_color(vf wavelength)
{
    return (v3){(bell(wavelength, 607, 30) + 0.1F * bell(wavelength, 445, 16)) * (1 / 0.2910718F),
                bell(wavelength, 545, 32) * (1 / 0.2970746F),
                bell(wavelength, 460, 26) * (1 / 0.2348050F)};
}

#endif
