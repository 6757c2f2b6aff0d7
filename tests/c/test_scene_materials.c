#include "scene_support.h"

static lr_error error;

static lr_texture_def checker_of(lr_texture *inner)
{
    lr_texture_def def = lr_texture_defaults(LR_TEXTURE_CHECKER);
    def.checker.odd.texture = inner;
    return def;
}

static lr_texture *new_checker(lr_texture *inner)
{
    lr_texture_def def = checker_of(inner);
    return lr_texture_create(&def, &error);
}

static void every_kind_accepts_its_defaults(void **state)
{
    (void)state;
    for (lr_material_kind kind = LR_LAMBERTIAN; kind <= LR_VOLUME; kind++) {
        lr_material_def def = lr_material_defaults(kind);
        lr_material *material = lr_material_create(&def, &error);
        assert_non_null(material);
        lr_material_def read = lr_material_definition(material);
        assert_int_equal(read.kind, kind);
        assert_true(vec3_equal(read.color.value, def.color.value));
        expect_near(read.ior.value.x, 1.5, 0);
        expect_near(read.opacity.value.x, 1, 0);
        lr_release(material);
    }
}

static void a_material_reads_back_through_plain_and_rich_edits(void **state)
{
    (void)state;
    lr_material_def def = lr_material_defaults(LR_METAL);
    def.color.value = (lr_vec3){0.1, 0.2, 0.3};
    def.fuzz.value.x = 1.5;
    lr_material *material = lr_material_create(&def, &error);
    def = lr_material_definition(material);
    expect_vec3(def.color.value, 0.1, 0.2, 0.3, 0);
    expect_near(def.fuzz.value.x, 1.5, 0);

    lr_texture *texture = new_checker(NULL);
    def.opacity = (lr_param){{0.5, 0, 0}, texture, LR_CHANNEL_ALPHA};
    assert_true(lr_material_update(material, &def, &error));
    lr_release(texture);
    def = lr_material_definition(material);
    assert_true(lr_material_update(material, &def, &error));
    def = lr_material_definition(material);
    assert_int_equal(lr_texture_definition(def.opacity.texture)->kind, LR_TEXTURE_CHECKER);
    assert_int_equal(def.opacity.channel, LR_CHANNEL_ALPHA);
    expect_near(def.opacity.value.x, 0.5, 0);
    expect_near(def.fuzz.value.x, 1.5, 0);

    def = lr_material_defaults(LR_DIELECTRIC);
    def.ior.value.x = 1 / 1.5;
    assert_true(lr_material_update(material, &def, &error));
    def.ior.value.x = 0;
    expect_refusal(lr_material_update(material, &def, &error), "ior must be positive, got 0");
    def = lr_material_definition(material);
    expect_near(def.ior.value.x, 1 / 1.5, 0);
    assert_null(def.opacity.texture);
    lr_release(material);
}

static void bad_values_are_refused_by_their_lua_names(void **state)
{
    (void)state;
#define AT(field) offsetof(lr_material_def, field)
    static const struct {
        lr_material_kind kind;
        size_t offset;
        double value;
        const char *message; /* NULL if the value is fine */
    } cases[] = {
        {LR_LAMBERTIAN, AT(color.value.y), 1.5, "albedo must be between 0 and 1, got 1.5"},
        {LR_LAMBERTIAN, AT(color.value.z), NAN, "albedo must be finite, got nan"},
        {LR_LAMBERTIAN, AT(roughness.value.x), NAN, NULL},
        {LR_METAL, AT(fuzz.value.x), -1, "fuzz must not be negative, got -1"},
        {LR_DIELECTRIC, AT(absorption.value.x), INFINITY, "absorption must be finite"},
        {LR_PHONG, AT(color.value.x), -0.5, "diffuse must not be negative"},
        {LR_PHONG, AT(color.value.x), 2, NULL},
        {LR_PBR, AT(color.value.x), 2, "color must be between 0 and 1"},
        {LR_PBR, AT(metallic.value.x), 1.01, "metallic must be between 0 and 1, got 1.01"},
        {LR_PBR, AT(emission.value.x), 40, NULL},
        {LR_EMISSIVE, AT(color.value.x), 1e13, "radiance must be at most 1e+12"},
        {LR_EMISSIVE, AT(opacity.value.x), 2, "opacity must be between 0 and 1"},
        {LR_VOLUME, AT(density), -1, "density must not be negative"},
        {LR_VOLUME, AT(anisotropy), 1, "anisotropy must be between -1 and 1 (exclusive)"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        lr_material_def def = lr_material_defaults(cases[i].kind);
        memcpy((char *)&def + cases[i].offset, &cases[i].value, sizeof(double));
        lr_material *material = lr_material_create(&def, &error);
        if (cases[i].message)
            expect_refusal(material, cases[i].message);
        else
            assert_non_null(material);
        lr_release(material);
    }
    lr_material_def def = lr_material_defaults((lr_material_kind)99);
    expect_refusal(lr_material_create(&def, &error), "unknown material kind 99");
}

static void bad_textures_are_refused(void **state)
{
    (void)state;
    lr_texture_def def = lr_texture_defaults(LR_TEXTURE_CHECKER);
    def.checker.size = 0;
    expect_refusal(lr_texture_create(&def, &error), "size must be positive, got 0");
    def = lr_texture_defaults(LR_TEXTURE_MARBLE);
    def.noise.octaves = LR_MAX_OCTAVES + 1;
    expect_refusal(lr_texture_create(&def, &error), "octaves must be between 1 and 16, got 17");
    def = lr_texture_defaults(LR_TEXTURE_IMAGE);
    expect_refusal(lr_texture_create(&def, &error), "source is missing");
}

static void textures_stay_shallow_and_free_of_cycles(void **state)
{
    (void)state;
    lr_texture *chain[LR_MAX_TEXTURE_NESTING], *extra = new_checker(NULL);
    for (size_t i = 0; i < LENGTH(chain); i++) {
        chain[i] = new_checker(i ? chain[i - 1] : NULL);
        assert_non_null(chain[i]);
    }
    lr_texture *top = chain[LENGTH(chain) - 1];
    expect_refusal(new_checker(top), "the limit is 8 levels of textures");
    lr_texture_def def = checker_of(chain[2]);
    expect_refusal(lr_texture_update(chain[0], &def, &error), "must not contain itself");
    def = checker_of(extra);
    expect_refusal(lr_texture_update(chain[0], &def, &error), "too deep");
    lr_release(top);
    assert_true(lr_texture_update(chain[0], &def, &error));
    for (size_t i = 0; i + 1 < LENGTH(chain); i++)
        lr_release(chain[i]);
    lr_release(extra);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_accepts_its_defaults),
        cmocka_unit_test(a_material_reads_back_through_plain_and_rich_edits),
        cmocka_unit_test(bad_values_are_refused_by_their_lua_names),
        cmocka_unit_test(bad_textures_are_refused),
        cmocka_unit_test(textures_stay_shallow_and_free_of_cycles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
