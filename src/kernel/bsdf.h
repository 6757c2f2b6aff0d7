/* How materials scatter light. Each has sample, eval and pdf, except the book's metal and glass and
 * perfect mirrors, which can only be sampled. Values include the cosine; densities are per solid
 * angle. Refraction does not scale radiance, as in the book. */
#ifndef LR_KERNEL_BSDF_H
#define LR_KERNEL_BSDF_H

#include "kernel/material.h"

/* A ray as it arrives. */
typedef struct {
    v3 direction;
    v3 normal; /* for shading; faces the ray */
    vf cosine; /* between the two, positive */
    vm front;
} arrival;

typedef struct {
    v3 value;
    vf pdf;
} response;

typedef struct {
    v3 direction;
    v3 weight;  /* value / pdf; zero if the path ends */
    vf pdf;     /* 0 for a sample-only lobe */
    vm crosses; /* into the other side */
} scatter;

/* `choice` picks the lobe. */
typedef struct {
    vpair direction;
    vf choice;
} scatter_numbers;

response eval_pbr(const lr_batch *batch, const material *self, const arrival *at, v3 toward)
    PER_ISA(eval_pbr);
scatter sample_pbr(const lr_batch *batch, const material *self, const arrival *at,
                   const scatter_numbers *random) PER_ISA(sample_pbr);

/* Every kind; `toward` is a unit vector to the light. */
response eval_bsdf(const lr_batch *batch, const material *self, const arrival *at, v3 toward)
    PER_ISA(eval_bsdf);
/* Replaces the lanes of kinds other than the book's three. */
void sample_detailed(const lr_batch *batch, const material *self, const arrival *at,
                     const scatter_numbers *random, scatter *result) PER_ISA(sample_detailed);

/* Phong's parts are scaled by this, so that they sum to 1 at most. */
INLINE vf phong_scale(const material *self)
{
    return 1 / vmax(v3_largest(v3_add(self->color, self->specular)) + self->metallic, vsplat(1));
}

INLINE v3 mirrored(const arrival *at)
{
    return v3_add_scaled(at->direction, at->normal, 2 * at->cosine);
}

/* The index of refraction on the ray's side over that on the other. */
INLINE vf index_ratio(vf ior, vm front)
{
    return vselect(front, 1 / ior, ior);
}

/* The squared cosine of the refracted ray; negative where all is reflected. */
INLINE vf refracted_cosine_squared(vf cosine, vf ratio)
{
    return vfma(ratio * ratio, vfma(cosine, cosine, vsplat(-1)), vsplat(1));
}

INLINE v3 refracted(v3 direction, v3 normal, vf cosine, vf ratio)
{
    vf inner = vsafe_sqrt(refracted_cosine_squared(cosine, ratio));
    return v3_add_scaled(v3_scale(direction, ratio), normal, vfma(ratio, cosine, -inner));
}

INLINE vf head_on_reflectance(vf ratio)
{
    vf r = (1 - ratio) / (1 + ratio);
    return r * r;
}

/* The book's: Schlick's formula by the angle of arrival, on either side. */
INLINE vf glass_reflectance(vf cosine, vf ratio)
{
    vf schlick = vlerp(head_on_reflectance(ratio), vsplat(1), schlick_weight(cosine));
    return vselect(vnegative(refracted_cosine_squared(cosine, ratio)), vsplat(1), schlick);
}

/* A normal plus a point on the unit sphere is cosine-weighted. Lengthening the normal by a few
 * roundings keeps the sum above the surface. */
INLINE v3 diffuse_axis(v3 normal)
{
    return v3_scale(normal, vsplat(1 + 32 * ROUNDING));
}

INLINE v3 diffuse_direction(v3 normal, vpair random)
{
    return v3_normalize(v3_add(diffuse_axis(normal), sphere_point(random.u, random.v)));
}

/* Lambertian, metal and dielectric, which all aim along an axis plus part of a random unit vector.
 */
INLINE scatter sample_book(const material *self, const arrival *at, vpair random)
{
    vm diffuse = vis(self->kind, LR_LAMBERTIAN), glass = vis(self->kind, LR_DIELECTRIC);
    v3 axis = v3_select(diffuse, diffuse_axis(at->normal), mirrored(at));
    vf spread = vselect(diffuse, vsplat(1), vmin(self->roughness, vsplat(1)));
    vm crosses = glass;
    if (vany(glass)) {
        vf ratio = index_ratio(self->ior, at->front);
        crosses &= vless_equal(glass_reflectance(at->cosine, ratio), random.u);
        axis = v3_select(crosses, refracted(at->direction, at->normal, at->cosine, ratio), axis);
    }
    v3 direction = v3_normalize(v3_add_scaled(axis, sphere_point(random.u, random.v), spread));
    vf cosine = v3_dot(direction, at->normal);
    vm leaves = (glass | vpositive(cosine)) & ~vis(self->kind, LR_EMISSIVE);
    return (scatter){direction, v3_keep(leaves, self->color), vkeep(diffuse, cosine * (1 / PI)),
                     crosses};
}

INLINE scatter choose_scatter(vm mask, scatter yes, scatter no)
{
    return (scatter){v3_select(mask, yes.direction, no.direction),
                     v3_select(mask, yes.weight, no.weight), vselect(mask, yes.pdf, no.pdf),
                     (mask & yes.crosses) | (~mask & no.crosses)};
}

/* A sample of lobes that eval covers. */
INLINE scatter scatter_from(v3 direction, response found, vm crosses)
{
    vm possible = vless(vsplat(1e-20F), found.pdf);
    return (scatter){direction, v3_keep(possible, v3_scale(found.value, 1 / found.pdf)), found.pdf,
                     crosses};
}

#endif
