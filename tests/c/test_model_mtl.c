#include "model_support.h"

#include <stdio.h>

#define SAMPLES "tests/data/obj/"
#define FACE "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n"

static int setup(void **state)
{
    if (model_folder_setup(state) != 0)
        return -1;
    put_png("color.png", 0xc08040ff, 0x204060ff);
    put_png("cutout.png", 0xc08040ff, 0x20406040);
    put_png("height.png", 0xc9c9c9ff, 0xc0c0c0ff);
    put_png("normals.png", 0x8080ffff, 0xb080f5ff);
    put_png("Textures/Moved.png", 0xffffffff, 0xffffffff);
    return 0;
}

static lr_material_def convert(const char *statements)
{
    char text[512];
    snprintf(text, sizeof text, "newmtl it\n%s\n", statements);
    put_text("one.mtl", text);
    load_model(put_text("one.obj", "mtllib one.mtl\nusemtl it\n" FACE), NULL);
    return material_of_triangle(0);
}

static const lr_texture_def *texture_of(lr_param param)
{
    assert_non_null(param.texture);
    return lr_texture_definition(param.texture);
}

static void the_samples_get_the_right_materials(void **state)
{
    (void)state;
    load_model(SAMPLES "names_with_spaces.obj", NULL);
    expect_vec3(material_of_triangle(0).color.value, 0.1, 0.1, 0.8, 1e-15);
    expect_vec3(material_of_triangle(2).color.value, 0.5, 0.3, 0.1, 1e-15);
    load_model(SAMPLES "several_mtllibs.obj", NULL);
    expect_vec3(material_of_triangle(2).color.value, 0.1, 0.1, 0.8, 1e-15);
    assert_non_null(material_of_triangle(4).color.texture);
    load_model(SAMPLES "tr_and_d.obj", NULL);
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(material_of_triangle(2 * i).kind, LR_LAMBERTIAN);
        expect_near(material_of_triangle(2 * i).opacity.value.x, i < 3 ? 1 : 0.25, 0);
    }
    load_model(SAMPLES "missing_parts.obj", NULL);
    expect_text(loaded.warnings, "'absent.png'");
    expect_text(loaded.warnings, "'chrome'");
    expect_vec3(material_of_triangle(0).color.value, 0.8, 0.6, 0.1, 1e-15);
    load_model(SAMPLES "missing_mtl.obj", NULL);
    expect_text(loaded.warnings, "'absent.mtl'");
    assert_int_equal(loaded.warning_count, 1);
}

static void a_file_is_read_once_however_it_is_spelt(void **state)
{
    (void)state;
    load_model(SAMPLES "texture_paths.obj", NULL);
    const lr_bitmap *bitmaps[4];
    for (size_t i = 0; i < LENGTH(bitmaps); i++)
        bitmaps[i] = texture_of(material_of_triangle(2 * i).color)->image.source.bitmap;
    assert_ptr_equal(bitmaps[0], bitmaps[1]);
    assert_ptr_not_equal(bitmaps[0], bitmaps[2]);
    assert_non_null(convert("map_Kd /home/me/scene/moved.png").color.texture);
    assert_non_null(convert("map_Kd \"color.png\" # quoted").color.texture);
}

static void names_may_hold_hashes_spaces_and_quotes(void **state)
{
    (void)state;
    put_text("a b.mtl", "newmtl Material #1\nKd 0.25\nnewmtl Material #2 # second\nKd 0.5\n");
    put_text("c d.MTL", "newmtl Material #1\nKd 1\nnewmtl unused\nmap_Kd absent.png\n");
    load_model(put_text("two.obj", "mtllib a b.mtl \"c d.MTL\" #both\nusemtl Material #2\n" FACE
                                   "usemtl Material #1\n" FACE "usemtl (null)\n" FACE),
               NULL);
    assert_string_equal(loaded.warnings, "");
    expect_near(material_of_triangle(0).color.value.z, 0.5, 0);
    expect_near(material_of_triangle(1).color.value.z, 0.25, 0);
}

static void the_kind_follows_from_the_statements(void **state)
{
    (void)state;
    static const struct {
        const char *statements;
        lr_material_kind kind;
    } cases[] = {
        {"", LR_LAMBERTIAN},
        {"Kd 1\nKs 0 0 0\nKe 0 0 0\nNs 90\nillum 2", LR_LAMBERTIAN},
        {"Kd 1\nKs 1\nillum 1", LR_LAMBERTIAN},
        {"Kd 0.5\nKs 0.3", LR_PHONG},
        {"Kd 0.5\nKe 1 0 0", LR_PHONG},
        {"Kd 0.01\nKs 0.95\nillum 5", LR_METAL},
        {"Kd 0.5\nKs 0.4\nillum 3", LR_PHONG},
        {"Kd 0.5\nTf 1 1 1\nNi 1.00\nillum 4", LR_LAMBERTIAN},
        {"Ni 1.45\nillum 9\nmap_d cutout.png", LR_LAMBERTIAN},
        {"Ni 1.45\nd 0.1\nillum 4", LR_DIELECTRIC},
        {"illum 7", LR_DIELECTRIC},
        {"Kd 0.01\nKs 0.3\nTf 0.1\nNi 2.5\nillum 7", LR_DIELECTRIC},
        {"Kd 0.8 0 0\nTf 1 1 1\nNi 1.5\nillum 4", LR_LAMBERTIAN},
        {"Kd 0.8 0 0\nKs 0.3\nNi 1.5\nd 0.5\nillum 9", LR_PHONG},
        {"Kd 0.8\nKs 0.5\nNi 1.45\nd 0.5\nillum 9", LR_PHONG},
        {"map_Kd color.png\nKs 1\nillum 7", LR_PHONG},
        {"Kd 0\nKs 1\nillum 7", LR_PHONG},
        {"Ks 0.5\nPr 0", LR_PBR},
        {"map_Pm color.png", LR_PBR},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        if (convert(cases[i].statements).kind != cases[i].kind)
            fail_msg("the wrong kind for: %s", cases[i].statements);
}

static void values_carry_over_and_are_clamped(void **state)
{
    (void)state;
    lr_material_def def = convert("kd 2 -1 0.5\nKS 0.25\nNs -3\nKe 17 12 4\nd -halo 7");
    expect_vec3(def.color.value, 1, 0, 0.5, 0);
    expect_vec3(def.specular.value, 0.02, 0.02, 0.02, 1e-15);
    expect_vec3(def.emission.value, 17, 12, 4, 0);
    expect_near(def.shininess.value.x, 0, 0);
    expect_near(def.opacity.value.x, 1, 0);
    expect_vec3(convert("Kd 0.5\nKe 1").specular.value, 0, 0, 0, 0);
    expect_near(convert("Kd 0.5\nKs 0.25 0.5 0.75\nillum 3").reflect.value.x, 0.25, 1e-15);

    def = convert("Kd 0\nTf 1 0.5 0.5\nNi 2.5\nd 0.1\nillum 7");
    expect_vec3(def.color.value, 1, 0.5, 0.5, 0);
    expect_near(def.ior.value.x, 2.5, 0);
    expect_near(def.opacity.value.x, 1, 0);

    def = convert("Pr 0.25\nPm 0\nNi 0\nillum 6");
    expect_near(def.roughness.value.x, 0.25, 0);
    expect_near(def.transmission.value.x, 1, 0);
    expect_near(def.ior.value.x, 1.5, 0);
}

static void nonsense_is_a_warning(void **state)
{
    (void)state;
    put_text("broken.png", "not a picture");
    lr_material_def def = convert("Kd 0.25\nKd 0,8 0,1 0,1\nNs nan\nmap_Kd broken.png");
    expect_text(loaded.warnings, "one.mtl:3: Kd is ignored: '0,8' is not a number");
    expect_text(loaded.warnings, "one.mtl:4: Ns is ignored");
    expect_text(loaded.warnings, "broken.png");
    expect_vec3(def.color.value, 0.25, 0.25, 0.25, 0);
    assert_null(def.color.texture);
}

static void map_options_are_applied(void **state)
{
    (void)state;
    lr_material_def def = convert("map_Kd -s 2 3 1 -o -0.5 -clamp on -mm 0 0.5 color.png");
    const lr_texture_def *texture = texture_of(def.color);
    assert_memory_equal(texture->image.scale, ((double[]){2, 3}), 16);
    assert_memory_equal(texture->image.offset, ((double[]){-0.5, 0}), 16);
    assert_int_equal(texture->image.wrap, LR_WRAP_CLAMP);
    expect_vec3(def.color.value, 0.5, 0.5, 0.5, 0);

    def = convert("Kd 0 0 0\nmap_Kd color.png -s 4\nmap_Pr -imfchan g color.png");
    expect_near(texture_of(def.color)->image.scale[0], 4, 0);
    expect_vec3(def.color.value, 1, 1, 1, 0);
    assert_int_equal(def.roughness.channel, LR_CHANNEL_GREEN);
    expect_near(def.roughness.value.x, 1, 0);
}

static void maps_are_read_for_what_they_hold(void **state)
{
    (void)state;
    assert_int_equal(convert("map_d cutout.png").opacity.channel, LR_CHANNEL_ALPHA);
    lr_param opacity = convert("map_d height.png").opacity;
    assert_true(opacity.texture && opacity.channel == LR_CHANNEL_RGB);
    assert_null(convert("map_Kd color.png\nmap_d color.png").opacity.texture);
    assert_non_null(convert("norm color.png").normal_map);
    assert_non_null(convert("map_Bump -bm 1.0 normals.png").normal_map);
    expect_near(convert("map_Bump -bm 0.25 normals.png").normal_scale, 0.25, 0);
    lr_material_def def = convert("bump -bm 3 height.png");
    assert_true(def.bump.texture && !def.normal_map);
    expect_near(def.bump_distance, 0.03, 1e-15);
    assert_non_null(convert("disp height.png").bump.texture);
}

static void bumps_keep_their_proportions(void **state)
{
    (void)state;
    put_text("wall.mtl", "newmtl it\nbump -s 2 2 height.png\n");
    const char *path = put_text("wall.obj", "mtllib wall.mtl\nusemtl it\nv 0 0 0\nv 300 0 0\n"
                                            "v 0 300 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
    load_model(path, NULL);
    expect_near(material_of_triangle(0).bump_distance, 0.01 * 150, 1e-9);
    load_model(path, &(lr_model_options){.fit = 4});
    expect_near(material_of_triangle(0).bump_distance, 0.01 * 2, 1e-9);
}

static void highlights_are_as_exporters_mean_them(void **state)
{
    (void)state;
    /* With the light 13.5 degrees off, the half vector is half as far off. */
    double off = 13.5 * 3.14159265358979 / 180;
    expect_near(pow(cos(off), convert("Ks 1\nNs 100").shininess.value.x), pow(cos(off / 2), 100),
                0.005);
    expect_near(convert("Kd 0.02\nKs 0.5\nNs 250").specular.value.x, 0.04, 1e-15);
    expect_vec3(convert("Kd 0.1\nKs 0.8 0.6 0.2").specular.value, 0.8, 0.6, 0.2, 0);
    expect_near(convert("Kd 0\nKs 0.9").specular.value.x, 0.9, 0);
}

static void nothing_is_invisible_without_a_warning(void **state)
{
    (void)state;
    expect_near(convert("Tr 1").opacity.value.x, 1, 0);
    assert_int_equal(loaded.warning_count, 0);
    expect_near(convert("d 0\nTr 1").opacity.value.x, 0, 0);
    expect_text(loaded.warnings, "'it' is invisible");
    assert_string_equal(material_of_triangle(0).name, "it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_samples_get_the_right_materials),
        cmocka_unit_test(a_file_is_read_once_however_it_is_spelt),
        cmocka_unit_test(names_may_hold_hashes_spaces_and_quotes),
        cmocka_unit_test(the_kind_follows_from_the_statements),
        cmocka_unit_test(values_carry_over_and_are_clamped),
        cmocka_unit_test(nonsense_is_a_warning),
        cmocka_unit_test(map_options_are_applied),
        cmocka_unit_test(maps_are_read_for_what_they_hold),
        cmocka_unit_test(bumps_keep_their_proportions),
        cmocka_unit_test(highlights_are_as_exporters_mean_them),
        cmocka_unit_test(nothing_is_invisible_without_a_warning),
    };
    return cmocka_run_group_tests(tests, setup, model_folder_teardown);
}
