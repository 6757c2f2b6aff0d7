/* How materials scatter light. Each has sample, eval and pdf, except smooth mirrors and glass,
 * which can only be sampled. Values include the cosine; densities are per solid angle. Refraction
 * does not scale radiance, as in the book.
 *
 * Glass, and reflections narrower than world/traits.h says, are *specular*: they cast caustics.
 * All other lobes receive them. */
#ifndef LR_KERNEL_SHADING_BSDF_H
#define LR_KERNEL_SHADING_BSDF_H

#include "kernel/shading/material.h"
#include "world/traits.h"

/* A ray as it arrives. */
typedef struct {
    v3 direction;
    v3 normal; /* for shading; faces the ray */
    vf cosine; /* between the two, positive */
    vm front;
    /* Where the integrator has itself sent light straight through a sheet, the BSDF gives what is
     * left. See sheet.h. */
    vm as_sheet;
    bool specular_only; /* a hint, for photons: other lobes need not be sampled */
} incidence;

typedef struct {
    v3 value;
    vf pdf;
    vf specular; /* the share of the value that is */
} bsdf_value;

typedef struct {
    v3 direction;
    v3 weight;   /* value / pdf; zero if the path ends */
    vf pdf;      /* 0 for a sample-only lobe */
    vm crosses;  /* into the other side */
    vf specular; /* the share of the weight that is */
} bsdf_sample;

/* `choice` picks the lobe. */
typedef struct {
    vpair direction;
    vf choice;
    /* Lanes of an LR_IS_GUIDED kind that must take this direction, which is above the surface. */
    vm is_given;
    v3 given;
} bsdf_randoms;

/* For Phong mode: the light that is taken from the ambient, the mirror and the refracted ray. */
typedef struct {
    v3 ambient, reflected, refracted;
} whitted_lobes;

/* A kind's abilities in scene/kinds.h say which of the first two it has. Each works on all lanes,
 * and those of other kinds are thrown away. */
typedef struct {
    /* `toward` is a unit vector to the light. */
    bsdf_value (*eval)(const lr_batch *batch, const material *self, const incidence *at, v3 toward);
    bsdf_sample (*sample)(const lr_batch *batch, const material *self, const incidence *at,
                          const bsdf_randoms *random);
    whitted_lobes (*whitted)(const material *self, const incidence *at); /* NULL: black */
} bsdf_class;

#define X(KIND, name, grey, abilities) extern const bsdf_class name##_bsdf PER_ISA(name##_bsdf);
LR_MATERIAL_KINDS(X)
#undef X

INLINE incidence incidence_on(v3 normal, v3 direction)
{
    vf cosine = -v3_dot(direction, normal);
    return (incidence){direction,    v3_flip_sign(normal, cosine),
                       vabs(cosine), vpositive(cosine),
                       vno_lanes(),  false};
}

INLINE v3 mirrored(const incidence *at)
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

/* Exact, for unpolarised light. */
INLINE vf fresnel(vf cosine, vf ratio)
{
    vf inner = vsafe_sqrt(refracted_cosine_squared(cosine, ratio));
    vf across = (ratio * cosine - inner) / (ratio * cosine + inner + TINY);
    vf along = (cosine - ratio * inner) / (cosine + ratio * inner + TINY);
    return vselect(vpositive(inner), 0.5F * vfma(across, across, along * along), vsplat(1));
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

INLINE bsdf_sample choose_sample(vm mask, bsdf_sample yes, bsdf_sample no)
{
    return (bsdf_sample){v3_select(mask, yes.direction, no.direction),
                         v3_select(mask, yes.weight, no.weight), vselect(mask, yes.pdf, no.pdf),
                         (mask & yes.crosses) | (~mask & no.crosses),
                         vselect(mask, yes.specular, no.specular)};
}

/* A sample of lobes that eval covers. */
INLINE bsdf_sample sample_from(v3 direction, bsdf_value found, vm crosses)
{
    vm possible = vless(vsplat(1e-20F), found.pdf);
    return (bsdf_sample){direction, v3_keep(possible, v3_scale(found.value, 1 / found.pdf)),
                         found.pdf, crosses, found.specular};
}

#endif
