/* Each BSDF's samples against its own pdf and value, through the baseline kernel. */
#include "scene_support.h"

#include "kernel/shading/dispatch.h"

enum { RINGS = 12, SECTORS = 12, CELLS = RINGS * SECTORS, STEPS = 96, SAMPLES = 100000 };

typedef struct {
    lr_material_kind kind;
    float roughness, metallic, transmission, anisotropy;
    bool from_behind;
} recipe;

static const lr_batch *shared_batch;

static int set_up(void **state)
{
    static const lr_material_table material_table = {.traits =
                                                         LR_HAS_MICROFACETS | LR_TRAIT_FROSTED};
    static const lr_world world = {.material_table = &material_table};
    static const lr_context context = {.world = &world};
    shared_batch = *state = lr_kernel_baseline.create_batch(&context, NULL);
    return 0;
}

static int tear_down(void **state)
{
    lr_free_aligned(*state);
    return 0;
}

static material material_of(recipe from)
{
    float level = from.kind == LR_PHONG ? 0.6F : 1;
    return (material){.kind = vsplat_u(from.kind),
                      .traits = vsplat_u(lr_material_abilities(from.kind)),
                      .fuzz = vsplat(from.kind == LR_METAL ? from.roughness : 0),
                      .shininess = vsplat(from.roughness),
                      .reflect = vsplat(from.metallic),
                      .color = v3_grey(vsplat(level)),
                      .roughness = vsplat(from.roughness),
                      .ior = vsplat(1.5F),
                      .detailed = true,
                      .specular = v3_grey(vsplat(0.7F)),
                      .metallic = vsplat(from.metallic),
                      .transmission = vsplat(from.transmission),
                      .anisotropy = vsplat(from.anisotropy)};
}

static incidence arrival_at(double cosine, bool from_behind)
{
    v3 direction = {vsplat((float)sqrt(1 - cosine * cosine)), vsplat((float)-cosine), vsplat(0)};
    return (incidence){.direction = direction,
                       .normal = {vsplat(0), vsplat(1), vsplat(0)},
                       .cosine = -direction.y,
                       .front = from_behind ? vno_lanes() : vall_lanes()};
}

static vf random_lanes(uint64_t *seed)
{
    vf numbers = {0};
    for (int lane = 0; lane < LANES; lane++)
        numbers[lane] = (float)floor(draw(seed, 0, 0x1p24)) * 0x1p-24F;
    return numbers;
}

static bsdf_sample sample_once(const material *self, const incidence *at, uint64_t *seed)
{
    bsdf_randoms random = {0};
    random.direction.u = random_lanes(seed);
    random.direction.v = random_lanes(seed);
    random.choice = random_lanes(seed);
    bsdf_sample drawn = sample_basic(self, at, random.direction, true);
    sample_detailed(shared_batch, self, at, &random, &drawn);
    return drawn;
}

/* Cells are even in the angle from the normal, so that narrow lobes near it are resolved. */
static int cell_of(v3 d, int lane)
{
    int ring = (int)(acos(fmax(-1, fmin(d.y[lane], 1))) / LR_PI * RINGS);
    int sector = (int)((atan2((double)d.z[lane], d.x[lane]) / (2 * LR_PI) + 1) * SECTORS);
    return (ring < RINGS ? ring : RINGS - 1) * SECTORS + sector % SECTORS;
}

/* Gives the integral of the value, and fills in that of the pdf over each cell. */
static double integrate(const material *self, const incidence *at, double chances[CELLS])
{
    const double down = LR_PI / (RINGS * STEPS), around = 2 * LR_PI / (SECTORS * STEPS);
    double albedo = 0;
    for (int i = 0; i < RINGS * STEPS; i++)
        for (int j = 0; j < SECTORS * STEPS; j += LANES) {
            double sine = sin((i + 0.5) * down);
            v3 toward = v3_grey(vsplat((float)cos((i + 0.5) * down)));
            for (int lane = 0; lane < LANES; lane++) {
                toward.x[lane] = (float)(sine * cos((j + lane + 0.5) * around));
                toward.z[lane] = (float)(sine * sin((j + lane + 0.5) * around));
            }
            bsdf_value found = eval_bsdf(shared_batch, self, at, toward);
            /* Phong's lobe dips below the horizon, where its samples end the path. */
            vf pdf = vkeep(vpositive(found.value.x), found.pdf);
            for (int lane = 0; lane < LANES; lane++) {
                chances[i / STEPS * SECTORS + j / STEPS] += pdf[lane] * sine * down * around;
                albedo += found.value.x[lane] * sine * down * around;
            }
        }
    return albedo;
}

static void check_distribution(recipe from, double cosine)
{
    material self = material_of(from);
    incidence at = arrival_at(cosine, from.from_behind);
    double chances[CELLS] = {0}, counts[CELLS] = {0}, albedo = integrate(&self, &at, chances),
           mean = 0;
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i += LANES) {
        bsdf_sample drawn = sample_once(&self, &at, &seed);
        for (int lane = 0; lane < LANES; lane++)
            if (drawn.weight.x[lane] > 0 && drawn.pdf[lane] > 0) {
                counts[cell_of(drawn.direction, lane)]++;
                mean += drawn.weight.x[lane] / SAMPLES;
            }
    }
    double chi_square = 0, freedom = 0, rare_expected = 5, rare_seen = 5;
    for (int cell = 0; cell < CELLS; cell++) {
        double expected = chances[cell] * SAMPLES;
        if (expected < 10) {
            rare_expected += expected;
            rare_seen += counts[cell];
            continue;
        }
        chi_square += pow(counts[cell] - expected, 2) / expected;
        freedom++;
    }
    chi_square += pow(rare_seen - rare_expected, 2) / rare_expected;
    expect_near(chi_square, freedom, 5 * sqrt(2 * freedom));
    expect_near(mean, albedo, 0.01);
    assert_true(albedo < 1.005);
}

static void samples_follow_the_pdf(void **state)
{
    (void)state;
    const recipe recipes[] = {
        {.kind = LR_LAMBERTIAN},
        {.kind = LR_PHONG, .roughness = 1},
        {.kind = LR_PHONG, .roughness = 60, .metallic = 0.3F},
        {.kind = LR_PBR, .roughness = 0.4F},
        {.kind = LR_PBR, .roughness = 0.3F, .metallic = 1},
        {.kind = LR_PBR, .roughness = 1, .metallic = 1},
        {.kind = LR_PBR, .roughness = 0.6F, .transmission = 1},
        {.kind = LR_PBR, .roughness = 0.6F, .transmission = 1, .from_behind = true},
        {.kind = LR_PBR, .roughness = 0.7F, .metallic = 0.3F, .transmission = 0.5F},
        {.kind = LR_VOLUME},
        {.kind = LR_VOLUME, .anisotropy = 0.7F},
        {.kind = LR_VOLUME, .anisotropy = -0.4F},
    };
    for (size_t i = 0; i < LENGTH(recipes); i++) {
        check_distribution(recipes[i], 0.9);
        check_distribution(recipes[i], 0.35);
    }
}

static void check_finite(recipe from, double cosine)
{
    material self = material_of(from);
    incidence at = arrival_at(cosine, from.from_behind);
    uint64_t seed = 2;
    for (int i = 0; i < 100; i++) {
        bsdf_sample drawn = sample_once(&self, &at, &seed);
        bsdf_value found = eval_bsdf(shared_batch, &self, &at, i ? drawn.direction : at.direction);
        for (int lane = 0; lane < LANES; lane++) {
            assert_true(drawn.weight.x[lane] >= 0 && drawn.weight.x[lane] < 100);
            assert_true(isfinite(drawn.pdf[lane] + found.pdf[lane] + found.value.x[lane]));
            if (drawn.weight.x[lane] > 0)
                expect_near(v3_length(drawn.direction)[lane], 1, 1e-5);
        }
    }
}

static void nothing_is_nan_at_grazing_or_critical_angles(void **state)
{
    (void)state;
    const double cosines[] = {0, 1e-7, 1e-3, sqrt(1 - 1 / 2.25), 1};
    const float roughnesses[] = {0, 1e-4F, 0.0317F, 1};
    const lr_material_kind kinds[] = {LR_LAMBERTIAN, LR_METAL, LR_DIELECTRIC, LR_PHONG, LR_PBR};
    for (size_t k = 0; k < LENGTH(kinds); k++)
        for (size_t r = 0; r < LENGTH(roughnesses); r++)
            for (size_t c = 0; c < LENGTH(cosines); c++)
                for (int variant = 0; variant < 4; variant++)
                    check_finite((recipe){.kind = kinds[k],
                                          .roughness = roughnesses[r],
                                          .metallic = variant == 1,
                                          .transmission = variant > 1,
                                          .from_behind = variant == 3},
                                 cosines[c]);
}

/* The two sample-only materials have no pdf; their laws are checked instead. */
static void glass_follows_snell_and_schlick(void **state)
{
    (void)state;
    material glass = material_of((recipe){.kind = LR_DIELECTRIC});
    incidence at = arrival_at(0.3, false);
    uint64_t seed = 3;
    double reflected = 0;
    for (int i = 0; i < SAMPLES; i += LANES) {
        bsdf_sample drawn = sample_once(&glass, &at, &seed);
        for (int lane = 0; lane < LANES; lane++) {
            bool up = drawn.direction.y[lane] > 0;
            expect_near(drawn.direction.x[lane], at.direction.x[0] / (up ? 1 : 1.5), 1e-6);
            reflected += up;
        }
    }
    expect_near(reflected / SAMPLES, 0.04 + 0.96 * pow(0.7, 5), 0.005);
}

static void fuzz_deflects_as_a_unit_vector_does(void **state)
{
    (void)state;
    const double fuzz = 0.5;
    material metal = material_of((recipe){.kind = LR_METAL, .roughness = (float)fuzz});
    incidence at = arrival_at(1, false);
    uint64_t seed = 4;
    double cosine = 0;
    for (int i = 0; i < SAMPLES; i += LANES) {
        bsdf_sample drawn = sample_once(&metal, &at, &seed);
        for (int lane = 0; lane < LANES; lane++)
            cosine += drawn.direction.y[lane];
    }
    expect_near(cosine / SAMPLES, 1 - fuzz * fuzz / 3, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_follow_the_pdf),
        cmocka_unit_test(nothing_is_nan_at_grazing_or_critical_angles),
        cmocka_unit_test(glass_follows_snell_and_schlick),
        cmocka_unit_test(fuzz_deflects_as_a_unit_vector_does)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
