/* Phong's model, normalised (Lafortune and Willems, "Using the modified Phong reflectance model for
 * physically based rendering", 1994). */
#include "kernel/shading/bsdf.h"

/* Phong's parts are scaled by this, so that they sum to 1 at most. */
INLINE vf phong_scale(const material *self)
{
    return 1 / vmax(v3_largest(v3_add(self->color, self->specular)) + self->reflect, vsplat(1));
}

typedef struct {
    vf scale, exponent;
    vf diffuse, glossy, mirror; /* the chances of sampling each lobe */
} phong_lobes;

INLINE phong_lobes phong_lobes_of(const material *self)
{
    vf diffuse = v3_mean(self->color), glossy = v3_mean(self->specular);
    vf share = 1 / (diffuse + glossy + self->reflect + TINY);
    /* A sharper lobe is narrower than a float's cosine can resolve. */
    return (phong_lobes){phong_scale(self), vmin(self->shininess, vsplat(1e5F)), diffuse * share,
                         glossy * share, self->reflect * share};
}

static bsdf_value eval_phong(const lr_batch *batch, const material *self, const incidence *at,
                             v3 toward)
{
    (void)batch;
    phong_lobes lobes = phong_lobes_of(self);
    vf cosine = vmax(v3_dot(toward, at->normal), vsplat(0));
    vf aligned = vmin(v3_dot(toward, mirrored(at)), vsplat(1));
    vf lobe =
        vkeep(vpositive(aligned) & vpositive(cosine), vpow(aligned, lobes.exponent)) * (0.5F / PI);
    v3 value = v3_add_scaled(v3_scale(self->color, vsplat(1 / PI)), self->specular,
                             lobe * (lobes.exponent + 2));
    vf glossy = v3_mean(self->specular) * lobe * (lobes.exponent + 2);
    vf specular = vkeep(vless(vsplat(LR_SPECULAR_SHININESS), lobes.exponent),
                        glossy / (v3_mean(value) + TINY));
    return (bsdf_value){
        v3_scale(value, lobes.scale * cosine),
        lobes.diffuse * cosine * (1 / PI) + lobes.glossy * lobe * (lobes.exponent + 1), specular};
}

static bsdf_sample sample_phong(const lr_batch *batch, const material *self, const incidence *at,
                                const bsdf_randoms *random)
{
    phong_lobes lobes = phong_lobes_of(self);
    vpair spot = random->direction;
    v3 mirror = v3_normalize(mirrored(at));
    v3 glossy = direction_around(mirror, 1 - vpow(1 - spot.u, 1 / (lobes.exponent + 1)), spot.v);
    v3 direction = v3_select(vless(random->choice, lobes.mirror + lobes.glossy), glossy,
                             diffuse_direction(at->normal, spot));
    direction = v3_select(random->is_given, random->given, direction);
    bsdf_sample sharp = {mirror, v3_grey(self->reflect * lobes.scale / lobes.mirror), vsplat(0),
                         vno_lanes(), vsplat(1)};
    return choose_sample(
        vless(random->choice, lobes.mirror) & ~random->is_given, sharp,
        sample_from(direction, eval_phong(batch, self, at, direction), vno_lanes()));
}

static whitted_lobes whitted(const material *self, const incidence *at)
{
    (void)at;
    vf scale = phong_scale(self);
    return (whitted_lobes){v3_scale(self->color, scale), v3_grey(self->reflect * scale), v3_zero()};
}

const bsdf_class phong_bsdf = {eval_phong, sample_phong, whitted};
