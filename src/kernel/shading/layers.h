/* glTF's clearcoat and sheen, which lie over pbr's base and dim it by what they reflect. */
#ifndef LR_KERNEL_SHADING_LAYERS_H
#define LR_KERNEL_SHADING_LAYERS_H

#include "kernel/shading/ggx.h"
#include "kernel/shading/sheet.h"

typedef struct {
    incidence on_coat;
    vf coat, coat_alpha; /* the coat's strength, with its gain for multiple scattering */
    vm coat_is_rough, coat_is_specular;
    v3 sheen;
    vf sheen_alpha;
    vf base; /* the share of light that reaches the base */
    vf coat_chance, sheen_chance, base_chance;
} layers;

INLINE layers layers_of(const lr_batch *batch, const material *self, const incidence *at)
{
    incidence on_coat = *at;
    on_coat.normal =
        v3_select(vpositive(v3_size(self->coat_normal)), self->coat_normal, at->normal);
    on_coat.cosine = vabs(v3_dot(on_coat.normal, at->direction));
    vf alpha = self->clearcoat_roughness * self->clearcoat_roughness;
    vpair albedo = reflection_albedo(batch, self->clearcoat_roughness, on_coat.cosine);
    vf head_on = head_on_reflectance(vsplat(CLEARCOAT_IOR));
    vf coat = self->clearcoat * vfma(head_on, 1 / (albedo.u + albedo.v) - 1, vsplat(1));
    vf coat_albedo = vmin(coat * vfma(head_on, albedo.u, albedo.v), vsplat(1));
    /* At grazing angles the sheen's formula would give back more light than it got. */
    vf fuzz = sheen_albedo(batch, self->sheen_roughness, at->cosine), kept = vmin(fuzz, vsplat(1));
    layers made = {.on_coat = on_coat,
                   .coat = coat,
                   .coat_alpha = vmax(alpha, vsplat(SMOOTH_ALPHA)),
                   .coat_is_rough = vless_equal(vsplat(SMOOTH_ALPHA), alpha),
                   .coat_is_specular =
                       vless(self->clearcoat_roughness, vsplat(LR_SPECULAR_ROUGHNESS)),
                   .sheen = v3_scale(self->sheen, (1 - coat_albedo) / vmax(fuzz, vsplat(1))),
                   .sheen_alpha = sheen_alpha(self->sheen_roughness),
                   .base = (1 - coat_albedo) * (1 - v3_largest(self->sheen) * kept)};
    /* Over a dark base the coat is most of what shows, so it gets more than its share. */
    made.coat_chance = vmin(2 * coat_albedo, 0.5F + 0.5F * coat_albedo);
    made.sheen_chance = (1 - made.coat_chance) * v3_largest(self->sheen) * kept;
    made.base_chance = 1 - made.coat_chance - made.sheen_chance;
    return made;
}

INLINE vf coat_reflectance(const layers *self, vf cosine)
{
    return self->coat *
           vlerp(head_on_reflectance(vsplat(CLEARCOAT_IOR)), vsplat(1), schlick_weight(cosine));
}

/* Puts the layers over the base's value. */
INLINE bsdf_value eval_layers(const layers *self, const incidence *at, v3 toward, bsdf_value base)
{
    vf cosine = vmax(v3_dot(toward, at->normal), vsplat(0));
    v3 half = v3_normalize(v3_sub(toward, at->direction));
    vf coat_cosine = vmax(v3_dot(toward, self->on_coat.normal), vsplat(0));
    microfacet_value facets =
        eval_microfacets(&self->on_coat, half, coat_cosine, self->coat_alpha,
                         vkeep(self->coat_is_rough & vpositive(cosine), vsplat(0.25F)));
    vf coat = facets.value * coat_reflectance(self, v3_dot(toward, half));
    v3 value =
        v3_add_scaled(v3_grey(coat), self->sheen,
                      sheen_value(self->sheen_alpha, v3_dot(half, at->normal), at->cosine, cosine));
    value = v3_add_scaled(value, base.value, self->base);
    vf specular =
        vkeep(self->coat_is_specular, coat) + base.specular * self->base * v3_mean(base.value);
    return (bsdf_value){value,
                        self->coat_chance * facets.pdf + self->sheen_chance * cosine * (1 / PI) +
                            self->base_chance * base.pdf,
                        specular / (v3_mean(value) + TINY)};
}

#endif
