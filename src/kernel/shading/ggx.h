/* The GGX microfacet distribution, and how much light one bounce off it keeps. */
#ifndef LR_KERNEL_SHADING_GGX_H
#define LR_KERNEL_SHADING_GGX_H

#include "kernel/shading/bsdf.h"

/* Below this alpha the surface is a perfect mirror. */
#define SMOOTH_ALPHA 1e-3F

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

typedef struct {
    vf value, pdf; /* before Fresnel's factor and the chance of the lobe */
} microfacet_value;

/* `jacobian` takes the density of half vectors to that of directions; 0 gives nothing. */
INLINE microfacet_value eval_microfacets(const incidence *at, v3 half, vf cosine, vf alpha,
                                         vf jacobian)
{
    vf root = masking_root(at->cosine, alpha);
    vf density = vkeep(vpositive(jacobian), 2 * normal_density(half, at->normal, alpha) * jacobian);
    return (microfacet_value){
        density * cosine / (cosine * root + at->cosine * masking_root(cosine, alpha) + 1e-12F),
        density / (at->cosine + root)};
}

/* A visible normal in the world; the surface's own where it is not rough. */
INLINE v3 sample_microfacet(const incidence *at, vf alpha, vm rough, vpair random)
{
    vmatrix basis = basis_around(at->normal);
    v3 view = matrix_dots(&basis, v3_negate(at->direction));
    return v3_select(rough, matrix_vector(&basis, visible_normal(view, alpha, random)), at->normal);
}

INLINE vf sheen_alpha(vf roughness)
{
    return vmax(roughness * roughness, vsplat(0.02F));
}

/* Fibres that stand on the surface (Conty Estevez and Kulla, "Production friendly microfacet sheen
 * BRDF", 2017), with Neubelt and Pettineo's visibility. Includes the cosine. */
INLINE vf sheen_value(vf alpha, vf half_cosine, vf view_cosine, vf cosine)
{
    vf sharpness = 1 / alpha,
       fibres = (2 + sharpness) * vpow(1 - half_cosine * half_cosine, 0.5F * sharpness);
    return fibres * cosine / (8 * PI * (cosine + view_cosine - cosine * view_cosine) + 1e-6F);
}

/* Integrates the tables that the world's materials need. */
void fill_ggx_albedo(lr_batch *batch) PER_ISA(fill_ggx_albedo);
/* With Schlick's formula, a reflection keeps F0 * u + v. */
vpair reflection_albedo(const lr_batch *batch, vf roughness, vf cosine) PER_ISA(reflection_albedo);
/* Reflected and refracted together. */
vf glass_albedo(const lr_batch *batch, vf roughness, vf cosine, vf ratio) PER_ISA(glass_albedo);

vf sheen_albedo(const lr_batch *batch, vf roughness, vf cosine) PER_ISA(sheen_albedo);

#endif
