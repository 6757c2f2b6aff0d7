/* glTF's metallic-roughness model, as three lobes: a GGX reflection for the metal and the opaque
 * dielectric, a diffuse base that gets the light which that reflection leaves, and rough glass
 * (Walter and others, "Microfacet models for refraction through rough surfaces", 2007).
 *
 * The reflection is scaled up to make good what a single bounce between microfacets loses (Turquin,
 * "Practical multiple scattering compensation for microfacet models", 2019). The glass is not. */
#include "kernel/bsdf.h"

/* Below this GGX alpha the surface is a perfect mirror. */
#define SMOOTH 1e-3F
enum { ALBEDO_SAMPLES = 512 };

typedef struct {
    vf alpha, ratio;
    vm rough;
    v3 head_on, grazing; /* the reflection is head_on + grazing * schlick_weight */
    v3 diffuse, tint;
    vf glass;
    vf reflect_chance, diffuse_chance, glass_chance;
} lobes;

/* Smith's masking is 2 cos / (cos + this). */
INLINE vf masking_root(vf cosine, vf alpha)
{
    return vsqrt(vlerp(alpha * alpha, vsplat(1), cosine * cosine));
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

/* One bounce reflects F0 * sums[0] + sums[1] of the light. */
static void integrate_albedo(float cosine, float alpha, float sums[2])
{
    v3 view = {vsqrt(vsplat(1 - cosine * cosine)), vsplat(cosine), vsplat(0)};
    vf out_root = masking_root(view.y, vsplat(alpha)), all = vsplat(0), grazing = vsplat(0);
    for (uint32_t i = 0; i < ALBEDO_SAMPLES; i += LANES) {
        vu number = vlane_numbers() + i;
        vpair spot = {(vto_float(number) + 0.5F) / (float)ALBEDO_SAMPLES,
                      fraction_of(number * 0x9e3779b9U)};
        v3 half = visible_normal(view, vsplat(alpha), spot);
        vf facing = v3_dot(view, half), up = 2 * facing * half.y - view.y;
        vf weight =
            up * (view.y + out_root) / (up * out_root + view.y * masking_root(up, vsplat(alpha)));
        weight = vkeep(vpositive(up), weight) / (float)ALBEDO_SAMPLES;
        all += weight;
        grazing += weight * schlick_weight(facing);
    }
    sums[0] = sums[1] = 0;
    for (int i = 0; i < LANES; i++) {
        sums[0] += all[i] - grazing[i];
        sums[1] += grazing[i];
    }
}

/* By roughness, then by the root of the cosine, which gives grazing angles more entries. */
void fill_ggx_albedo(lr_batch *batch)
{
    for (int i = 0; i < GGX_TABLE_SIDE; i++)
        for (int j = 0; j < GGX_TABLE_SIDE; j++) {
            float roughness = (float)i / (GGX_TABLE_SIDE - 1),
                  root = (float)j / (GGX_TABLE_SIDE - 1);
            integrate_albedo(j ? root * root : 1e-4F, i ? roughness * roughness : 1e-7F,
                             batch->ggx_albedo[i][j]);
        }
}

INLINE vpair look_up_albedo(const lr_batch *batch, vf roughness, vf cosine)
{
    const float last = GGX_TABLE_SIDE - 1, most = last - 1e-3F;
    vf y = vclamp(roughness * last, 0, most), x = vclamp(vsqrt(cosine) * last, 0, most);
    vu row = vtruncate(y), column = vtruncate(x);
    indices at = spill(row * GGX_TABLE_SIDE + column);
    vf a[4], b[4], across = x - vto_float(column), down = y - vto_float(row);
    vload_rows4(batch->ggx_albedo[0], 2, at.at, a);
    vload_rows4(batch->ggx_albedo[1], 2, at.at, b);
    return (vpair){vlerp(vlerp(a[0], a[2], across), vlerp(b[0], b[2], across), down),
                   vlerp(vlerp(a[1], a[3], across), vlerp(b[1], b[3], across), down)};
}

static lobes lobes_of(const lr_batch *batch, const material *self, const arrival *at)
{
    vf roughness = vmin(self->roughness, vsplat(1)), alpha = roughness * roughness;
    /* With no change of index, refraction has no half vector. */
    vf ior = vselect(vless(vabs(self->ior - 1), vsplat(2e-3F)), vsplat(1.002F), self->ior);
    lobes made = {.alpha = vmax(alpha, vsplat(SMOOTH)),
                  .ratio = index_ratio(ior, at->front),
                  .rough = vless_equal(vsplat(SMOOTH), alpha)};
    made.glass = (1 - self->metallic) * self->transmission;
    vf opaque = 1 - self->metallic - made.glass, coat = head_on_reflectance(self->ior);
    vpair albedo = look_up_albedo(batch, roughness, at->cosine);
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
    return made;
}

/* Exact, for unpolarised light. */
INLINE vf fresnel(vf cosine, vf ratio)
{
    vf inner = vsafe_sqrt(refracted_cosine_squared(cosine, ratio));
    vf across = (ratio * cosine - inner) / (ratio * cosine + inner + TINY);
    vf along = (cosine - ratio * inner) / (cosine + ratio * inner + TINY);
    return vselect(vpositive(inner), 0.5F * vfma(across, across, along * along), vsplat(1));
}

INLINE vf normal_density(v3 half, v3 normal, vf alpha)
{
    vf cosine = v3_dot(half, normal);
    v3 aside = v3_add_scaled(half, normal, -cosine);
    vf spread = v3_dot(aside, aside) / alpha + alpha * cosine * cosine;
    return (1 / PI) / (spread * spread + 1e-12F * alpha * alpha);
}

static response eval_lobes(const lobes *self, const arrival *at, v3 toward)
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
    return (response){v3_add_scaled(v3_scale(color, value), self->diffuse, diffuse),
                      vfma(chance, pdf, self->diffuse_chance * diffuse)};
}

response eval_pbr(const lr_batch *batch, const material *self, const arrival *at, v3 toward)
{
    lobes parts = lobes_of(batch, self, at);
    return eval_lobes(&parts, at, toward);
}

scatter sample_pbr(const lr_batch *batch, const material *self, const arrival *at,
                   const scatter_numbers *random)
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
    scatter sharp = {
        direction,
        v3_select(crosses, v3_scale(parts.tint, parts.glass / parts.glass_chance), mirror),
        vsplat(0), crosses};
    scatter result =
        choose_scatter(parts.rough | diffuse,
                       scatter_from(direction, eval_lobes(&parts, at, direction), crosses), sharp);
    /* A microfacet can send the ray to the wrong side of the surface. */
    result.weight = v3_keep(crosses ^ vpositive(v3_dot(direction, at->normal)), result.weight);
    return result;
}
