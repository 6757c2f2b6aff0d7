/* Phong's model, fog's phase function, and the choice among kinds. */
#include "kernel/bsdf.h"

/* ---- Phong, normalised (Lafortune and Willems, "Using the modified Phong reflectance model for
 * physically based rendering", 1994) ---- */

typedef struct {
    vf scale, exponent;
    vf diffuse, glossy, mirror; /* the chances of sampling each lobe */
} phong_lobes;

INLINE phong_lobes phong_lobes_of(const material *self)
{
    vf diffuse = v3_mean(self->color), glossy = v3_mean(self->specular);
    vf share = 1 / (diffuse + glossy + self->metallic + TINY);
    /* A sharper lobe is narrower than a float's cosine can resolve. */
    return (phong_lobes){phong_scale(self), vmin(self->roughness, vsplat(1e5F)), diffuse * share,
                         glossy * share, self->metallic * share};
}

static response eval_phong(const material *self, const arrival *at, v3 toward)
{
    phong_lobes lobes = phong_lobes_of(self);
    vf cosine = vmax(v3_dot(toward, at->normal), vsplat(0));
    vf aligned = vmin(v3_dot(toward, mirrored(at)), vsplat(1));
    vf lobe =
        vkeep(vpositive(aligned) & vpositive(cosine), vpow(aligned, lobes.exponent)) * (0.5F / PI);
    v3 value = v3_add_scaled(v3_scale(self->color, vsplat(1 / PI)), self->specular,
                             lobe * (lobes.exponent + 2));
    return (response){v3_scale(value, lobes.scale * cosine),
                      lobes.diffuse * cosine * (1 / PI) +
                          lobes.glossy * lobe * (lobes.exponent + 1)};
}

static scatter sample_phong(const material *self, const arrival *at, const scatter_numbers *random)
{
    phong_lobes lobes = phong_lobes_of(self);
    vpair spot = random->direction;
    v3 mirror = v3_normalize(mirrored(at));
    v3 glossy = direction_around(mirror, 1 - vpow(1 - spot.u, 1 / (lobes.exponent + 1)), spot.v);
    v3 direction = v3_select(vless(random->choice, lobes.mirror + lobes.glossy), glossy,
                             diffuse_direction(at->normal, spot));
    scatter sharp = {mirror, v3_grey(self->metallic * lobes.scale / lobes.mirror), vsplat(0),
                     vno_lanes()};
    return choose_scatter(vless(random->choice, lobes.mirror), sharp,
                          scatter_from(direction, eval_phong(self, at, direction), vno_lanes()));
}

/* ---- Henyey-Greenstein; positive anisotropy scatters forward ---- */

static response eval_fog(const material *self, const arrival *at, v3 toward)
{
    vf g = vclamp(self->anisotropy, -0.999F, 0.999F);
    v3 gap = v3_add_scaled(toward, at->direction, -g);
    vf squared = v3_dot(gap, gap), pdf = (1 - g * g) * (0.25F / PI) / (squared * vsqrt(squared));
    return (response){v3_scale(self->color, pdf), pdf};
}

static scatter sample_fog(const material *self, const arrival *at, const scatter_numbers *random)
{
    /* The usual inversion, rearranged so that it does not divide by g. */
    vf g = vclamp(self->anisotropy, -0.999F, 0.999F), even = 2 * random->direction.u - 1;
    vf lean = (even + g) / (1 + g * even), cosine = lean + 0.5F * g * (1 - lean * lean);
    v3 direction = direction_around(at->direction, 1 - cosine, random->direction.v);
    return (scatter){direction, self->color, eval_fog(self, at, direction).pdf, vno_lanes()};
}

/* ---- Every kind ---- */

INLINE response choose_response(vm mask, response yes, response no)
{
    return (response){v3_select(mask, yes.value, no.value), vselect(mask, yes.pdf, no.pdf)};
}

response eval_bsdf(const lr_batch *batch, const material *self, const arrival *at, v3 toward)
{
    vf pdf = vkeep(vis(self->kind, LR_LAMBERTIAN),
                   vmax(v3_dot(toward, at->normal), vsplat(0)) * (1 / PI));
    response found = {v3_scale(self->color, pdf), pdf};
    vm phong = vis(self->kind, LR_PHONG), pbr = vis(self->kind, LR_PBR),
       fog = vis(self->kind, LR_VOLUME);
    if (vany(phong))
        found = choose_response(phong, eval_phong(self, at, toward), found);
    if (vany(pbr))
        found = choose_response(pbr, eval_pbr(batch, self, at, toward), found);
    if (vany(fog))
        found = choose_response(fog, eval_fog(self, at, toward), found);
    return found;
}

void sample_detailed(const lr_batch *batch, const material *self, const arrival *at,
                     const scatter_numbers *random, scatter *result)
{
    vm phong = vis(self->kind, LR_PHONG), pbr = vis(self->kind, LR_PBR),
       fog = vis(self->kind, LR_VOLUME);
    if (vany(phong))
        *result = choose_scatter(phong, sample_phong(self, at, random), *result);
    if (vany(pbr))
        *result = choose_scatter(pbr, sample_pbr(batch, self, at, random), *result);
    if (vany(fog))
        *result = choose_scatter(fog, sample_fog(self, at, random), *result);
}
