/* Thin glass and panes: two faces so close that light leaves the way it came. The integrator sends
 * that light straight through, as it does at a cut-out, so shadow rays can pass too. */
#ifndef LR_KERNEL_SHADING_SHEET_H
#define LR_KERNEL_SHADING_SHEET_H

#include "kernel/shading/bsdf.h"

#define CLEARCOAT_IOR 1.5F

/* Of both faces together, with all the bounces between them. */
INLINE vf sheet_reflectance(const material *self, const incidence *at)
{
    vf ratio = 1 / self->ior, outer = fresnel(at->cosine, ratio), inner = outer;
    /* A pane of the book's glass must match the solid that the camera sees. */
    vm by_schlick = vhas(self->traits, LR_TRAIT_PANE | LR_IS_BASIC);
    if (vany(by_schlick)) {
        vf inside = vsafe_sqrt(refracted_cosine_squared(at->cosine, ratio));
        outer = vselect(by_schlick, glass_reflectance(at->cosine, ratio), outer);
        inner = vselect(by_schlick, glass_reflectance(inside, self->ior), inner);
    }
    vf both = (outer + inner) / (1 + inner);
    return self->extended ? both * self->specular_weight : both;
}

INLINE v3 sheet_transmittance(const material *self, const incidence *at)
{
    vf glass = vselect(vhas(self->traits, LR_IS_BASIC), vsplat(1),
                       (1 - self->metallic) * self->transmission);
    if (self->extended)
        glass *= 1 - self->clearcoat * fresnel(at->cosine, vsplat(1 / CLEARCOAT_IOR));
    return v3_scale(self->color, glass * (1 - sheet_reflectance(self, at)));
}

#endif
