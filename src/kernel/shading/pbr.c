/* glTF's metallic-roughness model, as three lobes: a GGX reflection for the metal and the opaque
 * dielectric, a diffuse base that gets the light which that reflection leaves, and rough glass
 * (Walter and others, "Microfacet models for refraction through rough surfaces", 2007).
 *
 * Both GGX lobes are scaled up to make good what a single bounce between microfacets loses
 * (Turquin, "Practical multiple scattering compensation for microfacet models", 2019). */
#include "kernel/shading/layers.h"

typedef struct {
    vf alpha, ratio;
    vm rough, is_specular;
    v3 head_on, grazing; /* the reflection is head_on + grazing * schlick_weight */
    v3 diffuse, tint;
    vf glass, glass_specular;
    v3 sheet; /* what a rough sheet lets through: its reflection, mirrored to the other side */
    vf reflect_chance, diffuse_chance, glass_chance, sheet_chance;
    bool has_glass, has_sheet;
} lobes;

/* Moves the glass of thin lanes into the reflection and the sheet, whose lobe keeps `albedo`. */
static void make_thin(const material *self, const incidence *at, vm thin, vf albedo, lobes *made)
{
    vf reflected = vkeep(thin, made->glass * sheet_reflectance(self, at));
    made->head_on = v3_add(made->head_on, v3_grey(reflected / albedo));
    made->reflect_chance += reflected;
    made->sheet =
        v3_keep(thin & ~at->as_sheet, v3_scale(self->color, (made->glass - reflected) / albedo));
    made->sheet_chance = v3_mean(made->sheet) * albedo;
    made->has_sheet = vany(vpositive(made->sheet_chance));
    made->glass = vkeep(~thin, made->glass);
}

static lobes lobes_of(const lr_batch *batch, const material *self, const incidence *at)
{
    vf roughness = self->roughness, alpha = roughness * roughness;
    vf widest_specular =
        vselect(vless(vsplat(0.5F), self->metallic), vsplat(LR_SPECULAR_METAL_ROUGHNESS),
                vsplat(LR_SPECULAR_ROUGHNESS));
    lobes made = {.alpha = vmax(alpha, vsplat(SMOOTH_ALPHA)),
                  .rough = vless_equal(vsplat(SMOOTH_ALPHA), alpha),
                  .is_specular = vless(roughness, widest_specular),
                  .glass = (1 - self->metallic) * self->transmission,
                  .glass_specular = self->extended ? self->specular_weight : vsplat(1)};
    vf opaque = 1 - self->metallic - made.glass;
    v3 face = v3_grey(head_on_reflectance(self->ior));
    if (self->extended)
        face = v3_min(v3_mul(face, self->specular_color), v3_grey(vsplat(1)));
    vpair albedo = reflection_albedo(batch, roughness, at->cosine);
    vf lost = 1 / (albedo.u + albedo.v) - 1;
    vf face_gain = vfma(v3_largest(face), lost, vsplat(1)) * made.glass_specular;
    v3 metal = v3_add_scaled(v3_grey(self->metallic), self->color, self->metallic * lost);
    made.head_on = v3_add_scaled(v3_mul(metal, self->color), face, opaque * face_gain);
    v3 total = v3_add(metal, v3_grey(opaque * face_gain));
    made.grazing = v3_sub(total, made.head_on);
    made.diffuse = v3_scale(
        self->color,
        opaque * vmax(1 - face_gain * vfma(v3_largest(face), albedo.u, albedo.v), vsplat(0)));
    made.reflect_chance = v3_mean(made.head_on) * albedo.u + v3_mean(total) * albedo.v;
    made.diffuse_chance = at->specular_only ? vsplat(0) : v3_mean(made.diffuse);

    vm thin = at->as_sheet | vhas(self->traits, LR_TRAIT_THIN);
    if (vany(thin))
        make_thin(self, at, thin, albedo.u + albedo.v, &made);
    vf share =
        1 / (made.reflect_chance + made.diffuse_chance + made.sheet_chance + made.glass + TINY);
    made.reflect_chance *= share;
    made.diffuse_chance *= share;
    made.sheet_chance *= share;
    made.glass_chance = made.glass * share;
    made.has_glass = vany(vpositive(made.glass));
    if (made.has_glass) {
        /* With no change of index, refraction has no half vector. */
        vf ior = vselect(vless(vabs(self->ior - 1), vsplat(2e-3F)), vsplat(1.002F), self->ior);
        made.ratio = index_ratio(ior, at->front);
        /* Light crosses a solid's surface twice, and should come out with the material's colour. */
        made.tint = (v3){vsqrt(self->color.x), vsqrt(self->color.y), vsqrt(self->color.z)};
        vf kept = vmin(glass_albedo(batch, roughness, at->cosine, made.ratio), vsplat(1));
        made.glass = vselect(made.rough, made.glass / kept, made.glass);
    }
    return made;
}

INLINE vf glass_fresnel(const lobes *self, vf facing)
{
    if (!self->has_glass)
        return vsplat(0);
    vf reflectance = fresnel(vmax(facing, vsplat(0)), self->ratio);
    return vselect(vless(reflectance, vsplat(1)), reflectance * self->glass_specular, reflectance);
}

INLINE v3 reflection_color(const lobes *self, vf facing, vf reflectance)
{
    return v3_add_scaled(v3_add(self->head_on, v3_grey(self->glass * reflectance)), self->grazing,
                         schlick_weight(facing));
}

static bsdf_value eval_lobes(const lobes *self, const incidence *at, v3 toward)
{
    vf signed_cosine = v3_dot(toward, at->normal), cosine = vabs(signed_cosine);
    vm reflects = vpositive(signed_cosine), refracts = ~reflects & vpositive(self->glass);
    if (self->has_sheet)
        toward = v3_select(reflects | refracts, toward, v3_reflect(toward, at->normal));
    v3 sum = v3_add_scaled(toward, at->direction, vselect(refracts, -self->ratio, vsplat(-1)));
    v3 half = v3_normalize(v3_flip_sign(sum, v3_dot(sum, at->normal)));
    vf facing = -v3_dot(at->direction, half), jacobian = vsplat(0.25F);
    if (self->has_glass)
        jacobian = vselect(refracts, -facing * v3_dot(toward, half) / (v3_dot(sum, sum) + 1e-12F),
                           jacobian);
    microfacet_value facets = eval_microfacets(at, half, cosine, self->alpha,
                                               vkeep(self->rough & vpositive(facing), jacobian));

    vf reflectance = glass_fresnel(self, facing), diffuse = vkeep(reflects, cosine * (1 / PI));
    v3 color = v3_select(reflects, reflection_color(self, facing, reflectance),
                         v3_add_scaled(self->sheet, self->tint, self->glass * (1 - reflectance)));
    vf chance = vselect(reflects, vfma(self->glass_chance, reflectance, self->reflect_chance),
                        vfma(self->glass_chance, 1 - reflectance, self->sheet_chance));
    v3 value = v3_add_scaled(v3_scale(color, facets.value), self->diffuse, diffuse);
    vf specular = vselect(self->is_specular | ~reflects, v3_mean(color), self->glass * reflectance);
    return (bsdf_value){value, vfma(chance, facets.pdf, self->diffuse_chance * diffuse),
                        specular * facets.value / (v3_mean(value) + TINY)};
}

/* Gives a direction for all lanes, and the weight for those of `sharp`, which eval leaves out. */
static bsdf_sample sample_lobes(const lobes *self, const incidence *at, vpair spot, vf choice,
                                vm *sharp)
{
    vm diffuse = vless(choice, self->diffuse_chance);
    v3 half = sample_microfacet(at, self->alpha, self->rough, spot);
    vf facing = vmax(-v3_dot(at->direction, half), vsplat(0)),
       reflectance = glass_fresnel(self, facing);
    vf cross_chance = vfma(self->glass_chance, 1 - reflectance, self->sheet_chance);
    vm crosses = ~diffuse & vless(choice, self->diffuse_chance + cross_chance);
    v3 direction = v3_add_scaled(at->direction, half, 2 * facing);
    if (vany(crosses))
        direction = v3_select(crosses,
                              v3_select(vpositive(self->glass),
                                        refracted(at->direction, half, facing, self->ratio),
                                        v3_reflect(direction, at->normal)),
                              direction);
    direction = v3_select(diffuse, diffuse_direction(at->normal, spot), v3_normalize(direction));
    *sharp = ~(self->rough | diffuse);
    v3 color =
        v3_select(crosses, v3_add_scaled(self->sheet, self->tint, self->glass * (1 - reflectance)),
                  reflection_color(self, facing, reflectance));
    vf chance =
        vselect(crosses, cross_chance, vfma(self->glass_chance, reflectance, self->reflect_chance));
    return (bsdf_sample){direction, v3_scale(color, 1 / (chance + 1e-12F)), vsplat(0), crosses,
                         vsplat(1)};
}

static bsdf_value eval_pbr(const lr_batch *batch, const material *self, const incidence *at,
                           v3 toward)
{
    lobes base = lobes_of(batch, self, at);
    bsdf_value found = eval_lobes(&base, at, toward);
    if (!self->extended)
        return found;
    layers over = layers_of(batch, self, at);
    return eval_layers(&over, at, toward, found);
}

/* As sample_lobes, for the layers and the base together. */
static bsdf_sample sample_layered(const layers *over, const lobes *base, const incidence *at,
                                  const bsdf_randoms *random, vm *sharp)
{
    vf rest =
        (random->choice - over->coat_chance - over->sheen_chance) / (over->base_chance + 1e-12F);
    bsdf_sample found = sample_lobes(base, at, random->direction, rest, sharp);
    found.weight = v3_scale(found.weight, over->base / (over->base_chance + 1e-12F));
    vm layered = vnegative(rest), coat = vless(random->choice, over->coat_chance);
    v3 half =
        sample_microfacet(&over->on_coat, over->coat_alpha, over->coat_is_rough, random->direction);
    bsdf_sample own = {
        v3_select(coat, v3_normalize(v3_reflect(at->direction, half)),
                  diffuse_direction(at->normal, random->direction)),
        v3_grey(coat_reflectance(over, over->on_coat.cosine) / (over->coat_chance + 1e-12F)),
        vsplat(0), vno_lanes(), vsplat(1)};
    *sharp = (*sharp & ~layered) | (coat & ~over->coat_is_rough);
    return choose_sample(layered, own, found);
}

static bsdf_sample sample_pbr(const lr_batch *batch, const material *self, const incidence *at,
                              const bsdf_randoms *random)
{
    lobes base = lobes_of(batch, self, at);
    vm sharp;
    layers over;
    if (self->extended)
        over = layers_of(batch, self, at);
    bsdf_sample drawn = self->extended
                            ? sample_layered(&over, &base, at, random, &sharp)
                            : sample_lobes(&base, at, random->direction, random->choice, &sharp);
    drawn.direction = v3_select(random->is_given, random->given, drawn.direction);
    drawn.crosses &= ~random->is_given;
    sharp &= ~random->is_given;
    bsdf_value value = eval_lobes(&base, at, drawn.direction);
    if (self->extended)
        value = eval_layers(&over, at, drawn.direction, value);
    drawn = choose_sample(sharp, drawn, sample_from(drawn.direction, value, drawn.crosses));
    /* A microfacet can send the ray to the wrong side of the surface. */
    drawn.weight = v3_keep(sharp | (drawn.crosses ^ vpositive(v3_dot(drawn.direction, at->normal))),
                           drawn.weight);
    return drawn;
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
