/* glTF's metallic-roughness model, as three lobes: a GGX reflection for the metal and the opaque
 * dielectric, a diffuse base that gets the light which that reflection leaves, and rough glass
 * (Walter and others, "Microfacet models for refraction through rough surfaces", 2007).
 *
 * Both GGX lobes are scaled up to make good what a single bounce between microfacets loses
 * (Turquin, "Practical multiple scattering compensation for microfacet models", 2019). */
#include "kernel/shading/ggx.h"

/* Below this GGX alpha the surface is a perfect mirror. */
#define SMOOTH 1e-3F
/* Added to rough glass's albedo, whose coarse table must never make it brighter than white. */
#define GLASS_MARGIN 0.0045F

typedef struct {
    vf alpha, ratio;
    vm rough;
    v3 head_on, grazing; /* the reflection is head_on + grazing * schlick_weight */
    v3 diffuse, tint;
    vf glass;
    vf reflect_chance, diffuse_chance, glass_chance;
} lobes;

static lobes lobes_of(const lr_batch *batch, const material *self, const incidence *at)
{
    vf roughness = vmin(self->roughness, vsplat(1)), alpha = roughness * roughness;
    /* With no change of index, refraction has no half vector. */
    vf ior = vselect(vless(vabs(self->ior - 1), vsplat(2e-3F)), vsplat(1.002F), self->ior);
    lobes made = {.alpha = vmax(alpha, vsplat(SMOOTH)),
                  .ratio = index_ratio(ior, at->front),
                  .rough = vless_equal(vsplat(SMOOTH), alpha)};
    made.glass = (1 - self->metallic) * self->transmission;
    vf opaque = 1 - self->metallic - made.glass, coat = head_on_reflectance(self->ior);
    vpair albedo = reflection_albedo(batch, roughness, at->cosine);
    vf lost = 1 / (albedo.u + albedo.v) - 1, coat_gain = vfma(coat, lost, vsplat(1));
    v3 metal = v3_add_scaled(v3_grey(self->metallic), self->color, self->metallic * lost);
    made.head_on = v3_add(v3_mul(metal, self->color), v3_grey(opaque * coat_gain * coat));
    v3 total = v3_add(metal, v3_grey(opaque * coat_gain));
    made.grazing = v3_sub(total, made.head_on);
    made.diffuse = v3_scale(
        self->color, opaque * vmax(1 - coat_gain * vfma(coat, albedo.u, albedo.v), vsplat(0)));
    /* Light crosses a solid's surface twice, and should come out with the material's colour. */
    made.tint = (v3){vsqrt(self->color.x), vsqrt(self->color.y), vsqrt(self->color.z)};

    vf reflected = v3_mean(made.head_on) * albedo.u + v3_mean(total) * albedo.v;
    vf share = 1 / (reflected + v3_mean(made.diffuse) + made.glass + TINY);
    made.reflect_chance = reflected * share;
    made.diffuse_chance = v3_mean(made.diffuse) * share;
    made.glass_chance = made.glass * share;
    if (vany(vpositive(made.glass))) {
        vf kept =
            vmin(glass_albedo(batch, roughness, at->cosine, made.ratio) + GLASS_MARGIN, vsplat(1));
        made.glass = vselect(made.rough, made.glass / kept, made.glass);
    }
    return made;
}

static bsdf_value eval_lobes(const lobes *self, const incidence *at, v3 toward)
{
    vf signed_cosine = v3_dot(toward, at->normal), cosine = vabs(signed_cosine);
    vm reflects = vpositive(signed_cosine);
    v3 sum = v3_add_scaled(toward, at->direction, vselect(reflects, vsplat(-1), -self->ratio));
    v3 half = v3_normalize(v3_flip_sign(sum, v3_dot(sum, at->normal)));
    vf facing = -v3_dot(at->direction, half), leaving = v3_dot(toward, half);
    vm seen = self->rough & vpositive(facing) & (reflects | vnegative(leaving));

    /* From the density of half vectors to that of directions. */
    vf jacobian = vselect(reflects, vsplat(0.25F), -facing * leaving / (v3_dot(sum, sum) + 1e-12F));
    vf out_root = masking_root(at->cosine, self->alpha);
    vf density = vkeep(seen, 2 * normal_density(half, at->normal, self->alpha) * jacobian);
    vf pdf = density / (at->cosine + out_root);
    vf value = density * cosine /
               (cosine * out_root + at->cosine * masking_root(cosine, self->alpha) + 1e-12F);

    vf reflectance = fresnel(vmax(facing, vsplat(0)), self->ratio);
    vf diffuse = vkeep(reflects, cosine * (1 / PI));
    v3 mirror = v3_add_scaled(v3_add(self->head_on, v3_grey(self->glass * reflectance)),
                              self->grazing, schlick_weight(facing));
    v3 color = v3_select(reflects, mirror, v3_scale(self->tint, self->glass * (1 - reflectance)));
    vf chance = vselect(reflects, vfma(self->glass_chance, reflectance, self->reflect_chance),
                        self->glass_chance * (1 - reflectance));
    return (bsdf_value){v3_add_scaled(v3_scale(color, value), self->diffuse, diffuse),
                        vfma(chance, pdf, self->diffuse_chance * diffuse)};
}

static bsdf_value eval_pbr(const lr_batch *batch, const material *self, const incidence *at,
                           v3 toward)
{
    lobes parts = lobes_of(batch, self, at);
    return eval_lobes(&parts, at, toward);
}

static bsdf_sample sample_pbr(const lr_batch *batch, const material *self, const incidence *at,
                              const bsdf_randoms *random)
{
    lobes parts = lobes_of(batch, self, at);
    vmatrix basis = basis_around(at->normal);
    v3 view = matrix_dots(&basis, v3_negate(at->direction));
    v3 half = matrix_vector(&basis, visible_normal(view, parts.alpha, random->direction));
    half = v3_select(parts.rough, half, at->normal);
    vf facing = vmax(-v3_dot(at->direction, half), vsplat(0)),
       reflectance = fresnel(facing, parts.ratio);

    vf cross_chance = parts.glass_chance * (1 - reflectance);
    vm diffuse = vless(random->choice, parts.diffuse_chance);
    vm crosses = ~diffuse & vless(random->choice, parts.diffuse_chance + cross_chance);
    v3 direction = v3_select(crosses, refracted(at->direction, half, facing, parts.ratio),
                             v3_add_scaled(at->direction, half, 2 * facing));
    direction = v3_select(diffuse, diffuse_direction(at->normal, random->direction),
                          v3_normalize(direction));

    v3 mirror = v3_add_scaled(v3_add(parts.head_on, v3_grey(parts.glass * reflectance)),
                              parts.grazing, schlick_weight(facing));
    mirror = v3_scale(mirror,
                      1 / (vfma(parts.glass_chance, reflectance, parts.reflect_chance) + 1e-12F));
    bsdf_sample sharp = {
        direction,
        v3_select(crosses, v3_scale(parts.tint, parts.glass / parts.glass_chance), mirror),
        vsplat(0), crosses};
    bsdf_sample result =
        choose_sample(parts.rough | diffuse,
                      sample_from(direction, eval_lobes(&parts, at, direction), crosses), sharp);
    /* A microfacet can send the ray to the wrong side of the surface. */
    result.weight = v3_keep(crosses ^ vpositive(v3_dot(direction, at->normal)), result.weight);
    return result;
}

static whitted_lobes whitted(const material *self, const incidence *at)
{
    vf reflectance = glass_reflectance(at->cosine, index_ratio(self->ior, at->front));
    vf smooth = 1 - vmin(self->roughness, vsplat(1)), gloss = smooth * smooth;
    vf glass = (1 - self->metallic) * self->transmission;
    v3 head_on = v3_lerp(v3_grey(head_on_reflectance(self->ior)), self->color, self->metallic);
    v3 mirror = v3_scale(v3_lerp(head_on, v3_grey(vsplat(1)), schlick_weight(at->cosine)), gloss);
    v3 tint = {vsqrt(self->color.x), vsqrt(self->color.y), vsqrt(self->color.z)};
    return (whitted_lobes){v3_scale(self->color, 1 - glass - self->metallic * gloss),
                           v3_lerp(mirror, v3_grey(reflectance), glass),
                           v3_scale(tint, glass * (1 - reflectance))};
}

const bsdf_class pbr_bsdf = {eval_pbr, sample_pbr, whitted};
