/* Sampling the book's materials in one go, so that a vector of mixed kinds costs no more than one.
 */
#ifndef LR_KERNEL_SHADING_BASIC_H
#define LR_KERNEL_SHADING_BASIC_H

#include "kernel/shading/sheet.h"

/* The density of the book's fuzz, which adds a point on a sphere of that radius to the mirrored
 * direction. A ray at an angle a from that direction cuts the sphere at cos a +- half_chord. */
INLINE vf fuzz_pdf(vf fuzz, v3 mirror, v3 toward)
{
    vf cosine = v3_dot(toward, mirror);
    v3 aside = v3_add_scaled(toward, mirror, -cosine);
    vf squared = fuzz * fuzz - v3_dot(aside, aside), half_chord = vsafe_sqrt(squared);
    /* The density has no bound at the rim, so the last hundredth of the lobe takes its mean. */
    half_chord = vselect(vless(half_chord, 0.1F * fuzz), 0.05F * fuzz, half_chord);
    vm inside = vpositive(squared) & vpositive(cosine) & vless_equal(vsplat(LR_SMOOTH_FUZZ), fuzz);
    return vkeep(inside, vfma(cosine, cosine, squared) / (2 * PI * fuzz * half_chord));
}

INLINE vf fuzz_share(const material *self)
{
    return vkeep(vless(self->fuzz, vsplat(LR_SPECULAR_FUZZ)), vsplat(1));
}

/* Lambertian, metal and dielectric all aim along an axis plus part of a random unit vector. Fuzz
 * gets its density only if the world has lights to weigh it against. */
INLINE bsdf_sample sample_basic(const material *self, const incidence *at, vpair random,
                                bool has_lights)
{
    vm glass = vis(self->kind, LR_DIELECTRIC), metal = vis(self->kind, LR_METAL),
       diffuse = ~(glass | metal);
    v3 axis = v3_select(diffuse, diffuse_axis(at->normal), mirrored(at)), weight = self->color;
    vf spread = vselect(diffuse, vsplat(1), vmin(self->fuzz, vsplat(1)));
    vm crosses = glass & ~at->as_sheet;
    if (vany(glass)) {
        vf ratio = index_ratio(self->ior, at->front);
        crosses &= vless_equal(glass_reflectance(at->cosine, ratio), random.u);
        axis = v3_select(crosses, refracted(at->direction, at->normal, at->cosine, ratio), axis);
        if (vany(at->as_sheet))
            weight = v3_select(at->as_sheet, v3_grey(sheet_reflectance(self, at)), weight);
    }
    v3 direction = v3_normalize(v3_add_scaled(axis, sphere_point(random.u, random.v), spread));
    vf cosine = v3_dot(direction, at->normal), pdf = vkeep(diffuse, cosine * (1 / PI));
    vm fuzzy = metal & vless_equal(vsplat(LR_SMOOTH_FUZZ), spread);
    if (has_lights && vany(fuzzy))
        pdf = vselect(fuzzy, vmax(fuzz_pdf(spread, v3_normalize(axis), direction), vsplat(1e-6F)),
                      pdf);
    vm leaves = (glass | vpositive(cosine)) & ~vhas(self->traits, LR_COLOR_GLOWS);
    return (bsdf_sample){direction, v3_keep(leaves, weight), pdf, crosses,
                         vkeep(~diffuse, fuzz_share(self))};
}

#endif
