/* The GGX microfacet distribution, and how much light one bounce off it keeps. */
#ifndef LR_KERNEL_SHADING_GGX_H
#define LR_KERNEL_SHADING_GGX_H

#include "kernel/shading/bsdf.h"

/* Smith's masking is 2 cos / (cos + this). */
INLINE vf masking_root(vf cosine, vf alpha)
{
    return vsqrt(vlerp(alpha * alpha, vsplat(1), cosine * cosine));
}

INLINE vf normal_density(v3 half, v3 normal, vf alpha)
{
    vf cosine = v3_dot(half, normal);
    v3 aside = v3_add_scaled(half, normal, -cosine);
    vf spread = v3_dot(aside, aside) / alpha + alpha * cosine * cosine;
    return (1 / PI) / (spread * spread + 1e-12F * alpha * alpha);
}

/* A visible normal over a surface that faces y (Dupuy and Benyoub, "Sampling visible GGX normals
 * with spherical caps", 2023). */
INLINE v3 visible_normal(v3 view, vf alpha, vpair random)
{
    v3 stretched = v3_normalize((v3){view.x * alpha, view.y, view.z * alpha});
    vf drop = random.u * (1 + stretched.y);
    v3 half = v3_add(polar_direction(1 - drop, vsafe_sqrt(drop * (2 - drop)), random.v), stretched);
    return v3_normalize((v3){half.x * alpha, vmax(half.y, vsplat(1e-9F)), half.z * alpha});
}

/* Exact, for unpolarised light. */
INLINE vf fresnel(vf cosine, vf ratio)
{
    vf inner = vsafe_sqrt(refracted_cosine_squared(cosine, ratio));
    vf across = (ratio * cosine - inner) / (ratio * cosine + inner + TINY);
    vf along = (cosine - ratio * inner) / (cosine + ratio * inner + TINY);
    return vselect(vpositive(inner), 0.5F * vfma(across, across, along * along), vsplat(1));
}

/* Integrates the tables that the world's materials need. */
void fill_ggx_albedo(lr_batch *batch) PER_ISA(fill_ggx_albedo);
/* With Schlick's formula, a reflection keeps F0 * u + v. */
vpair reflection_albedo(const lr_batch *batch, vf roughness, vf cosine) PER_ISA(reflection_albedo);
/* Reflected and refracted together. */
vf glass_albedo(const lr_batch *batch, vf roughness, vf cosine, vf ratio) PER_ISA(glass_albedo);

#endif
