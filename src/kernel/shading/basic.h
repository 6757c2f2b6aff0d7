/* Sampling the book's materials in one go, so that a vector of mixed kinds costs no more than one.
 */
#ifndef LR_KERNEL_SHADING_BASIC_H
#define LR_KERNEL_SHADING_BASIC_H

#include "kernel/shading/bsdf.h"

/* Lambertian, metal and dielectric, which all aim along an axis plus part of a random unit vector.
 */
INLINE bsdf_sample sample_basic(const material *self, const incidence *at, vpair random)
{
    vm diffuse = vis(self->kind, LR_LAMBERTIAN), glass = vis(self->kind, LR_DIELECTRIC);
    v3 axis = v3_select(diffuse, diffuse_axis(at->normal), mirrored(at));
    vf spread = vselect(diffuse, vsplat(1), vmin(self->fuzz, vsplat(1)));
    vm crosses = glass;
    if (vany(glass)) {
        vf ratio = index_ratio(self->ior, at->front);
        crosses &= vless_equal(glass_reflectance(at->cosine, ratio), random.u);
        axis = v3_select(crosses, refracted(at->direction, at->normal, at->cosine, ratio), axis);
    }
    v3 direction = v3_normalize(v3_add_scaled(axis, sphere_point(random.u, random.v), spread));
    vf cosine = v3_dot(direction, at->normal);
    vm leaves = (glass | vpositive(cosine)) & ~vis(self->kind, LR_EMISSIVE);
    return (bsdf_sample){direction, v3_keep(leaves, self->color), vkeep(diffuse, cosine * (1 / PI)),
                         crosses};
}

#endif
