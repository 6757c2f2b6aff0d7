#include "io/file.h"
#include "io/model/readers.h"
#include "model_support.h"

#include <stdio.h>

#define TEXT "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define RGB "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define INDICES "property list uchar int vertex_indices\n"
#define SQUARE_HEADER TEXT "element vertex 4\n" XYZ
#define SQUARE "end_header\n0 0 0\n2 0 0\n2 3 0\n0 3 0\n"

static const lr_mesh_def *load_text(const char *text)
{
    return load_model(put_text("scan.ply", text), NULL);
}

static void other_layouts_give_the_same_square(void **state)
{
    (void)state;
    static const char *const texts[] = {
        SQUARE_HEADER "element face 1\n" INDICES SQUARE "4 0 1 2 3\n\n\x1a junk",
        SQUARE_HEADER "element face 3\n" INDICES SQUARE "3 0 1 2\n2 0 1\n\n 3 0 2 3 \n",
        SQUARE_HEADER "element tristrips 1\nproperty list int int vertex_indices\n" SQUARE
                      "7 0 1 3 2 -1 0 1\n",
        TEXT "element face 1\n" INDICES "element vertex 4\n" XYZ
             "end_header\n4 0 1 2 3\n0 0 0\n2 0 0\n2 3 0\n0 3 0\n",
        "\xef\xbb\xbfPLY\r\nFORMAT ASCII 1.0\r\nobj_info x\r\nELEMENT VERTEX 4\r\n"
        "PROPERTY DOUBLE Y\r\nPROPERTY LIST UCHAR INT MORE\r\nPROPERTY INT Z\r\nPROPERTY FLOAT "
        "X\r\n"
        "ELEMENT FACE 1\r\nPROPERTY LIST UINT8 UINT32 VERTEX_INDEX\r\nEND_HEADER\r\n"
        "0 0 0 0\r\n0\t1 9 0 2\r\n3 0 0 2\r\n3e0 0 0 0\r\n4 0 1 2 3",
    };
    for (size_t i = 0; i < LENGTH(texts); i++) {
        const lr_mesh_def *def = load_text(texts[i]);
        assert_int_equal(def->triangle_count, 2);
        assert_int_equal(def->material_count, 0);
        for (size_t corner = 0; corner < 6; corner += 3) {
            lr_vec3 first = lr_mesh_corner(def, corner);
            expect_vec3(vec3_cross(vec3_sub(lr_mesh_corner(def, corner + 1), first),
                                   vec3_sub(lr_mesh_corner(def, corner + 2), first)),
                        0, 0, 6, 0);
        }
    }
}

static size_t put_number(char *to, const void *number, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        to[i] = ((const char *)number)[big_endian ? size - 1 - i : i];
    return size;
}

static void binary_files_are_read_whole_or_not_at_all(void **state)
{
    (void)state;
    for (int big = 0; big < 2; big++) {
        char file[512];
        size_t size = (size_t)sprintf(file,
                                      "ply\nformat binary_%s_endian 1.0\nelement vertex 3\n"
                                      "property char z\nproperty double x\nproperty short y\n"
                                      "element face 1\nproperty list uchar uint vertex_indices\n"
                                      "end_header\n",
                                      big ? "big" : "little");
        for (int i = 0; i < 3; i++) {
            file[size++] = '\n';
            size += put_number(file + size, &(double){i == 1 ? 2.5 : 0}, 8, big);
            size += put_number(file + size, &(int16_t){i == 2 ? -300 : 0}, 2, big);
        }
        file[size++] = 3;
        for (uint32_t i = 0; i < 3; i++)
            size += put_number(file + size, &i, 4, big);
        file[size] = '\n';
        const lr_mesh_def *def = load_model(put_bytes("scan.ply", file, size + 1), NULL);
        assert_memory_equal(def->vertices, ((float[]){0, 0, 10, 2.5F, 0, 10, 0, -300, 10}), 36);
        while (--size > 3) {
            assert_null(try_model(put_bytes("scan.ply", file, size), NULL));
            expect_text(loaded.error.message, "cut short");
        }
    }
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {SQUARE_HEADER "element face 1\n" INDICES SQUARE "3 0 1 7\n",
         "scan.ply:14: a face has the vertex index 7"},
        {SQUARE_HEADER "element face 1\n" INDICES SQUARE "3 0 1 -1\n", "vertex index -1"},
        {SQUARE_HEADER "element face 2\n" INDICES SQUARE "3 0 1 2\n", "cut short"},
        {SQUARE_HEADER "element face 1\n" INDICES SQUARE "3 0 1\n", "cut short"},
        {SQUARE_HEADER "element face 99999999\n" INDICES SQUARE, "cut short"},
        {SQUARE_HEADER "element face 1\n" INDICES SQUARE "-3 0 1 2\n", "length cannot be -3"},
        {SQUARE_HEADER "element face 1\nproperty int a\n" SQUARE "1\n", "vertex_indices"},
        {SQUARE_HEADER "end_header\n0 0 0\n0,5 0 0\n0 0 0\n0 0 0\n", "scan.ply:9: '0,5' is not"},
        {TEXT "element vertex 1\nproperty half x\n", "scan.ply:4: unknown property type 'half'"},
        {TEXT "element vertex 1\nproperty float x\nend_header\n1\n", "x, y or z"},
        {TEXT "element vertex 1e12\n", "the limit is"},
        {"solid\n", "not a PLY file"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_null(try_model(put_text("scan.ply", cases[i][0]), NULL));
        expect_text(loaded.error.message, cases[i][1]);
    }
}

static void colors_are_srgb_on_vertices_faces_and_materials(void **state)
{
    (void)state;
    const lr_mesh_def *def =
        load_text(TEXT "element vertex 3\n" XYZ RGB "element face 1\n" INDICES
                       "end_header\n0 0 0 255 128 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n");
    expect_vec3(vec3_from_floats(def->colors), 1, 0.215861, 0, 1e-6);

    def = load_text(SQUARE_HEADER "element face 3\n" INDICES RGB SQUARE
                                  "3 0 1 2 0 0 0\n3 0 2 3 255 128 0\n3 0 1 3 0 0 0\n");
    assert_true(def->vertex_count == 4 && def->material_count == 2);
    expect_vec3(material_of_triangle(1).color.value, 1, 0.215861, 0, 1e-6);
    expect_vec3(material_of_triangle(2).color.value, 0, 0, 0, 0);

    load_text(SQUARE_HEADER "element face 1\n" INDICES "property int material_index\n"
                            "element material 2\n" RGB SQUARE "3 0 1 2 1\n0 0 0\n0 255 0\n");
    expect_vec3(material_of_triangle(0).color.value, 0, 1, 0, 1e-15);
}

static void each_corner_has_its_own_uv(void **state)
{
    (void)state;
    lr_buffer file;
    assert_true(lr_read_file("tests/data/scans/textured.ply", &file, NULL));
    assert_non_null(load_text((char *)file.bytes)->colors);
    expect_text(loaded.warnings, "corners.png");

    put_png("corners.png", 0xff0000ff, 0x00ff00ff);
    const lr_mesh_def *def = load_text((char *)file.bytes);
    lr_buffer_free(&file);
    assert_null(def->colors);
    assert_non_null(material_of_triangle(1).color.texture);
    assert_memory_equal(def->uvs + 2 * def->uv_indices[0], ((float[]){0, 0}), 8);
    assert_memory_equal(def->uvs + 2 * def->uv_indices[3], ((float[]){0.5F, 0.25F}), 8);
}

static lr_spheres *load_points(const char *path, lr_model_options options, lr_vec3 *origin)
{
    lr_assets assets = {.model_path = path};
    lr_builder builder = {0};
    lr_error error;
    assert_true(lr_ply_read(&assets, &builder, &error) && lr_builder_is_point_cloud(&builder));
    lr_spheres *spheres = lr_builder_finish_points(&builder, &options, origin, &error);
    assert_non_null(spheres);
    lr_builder_free(&builder);
    lr_assets_free(&assets);
    return spheres;
}

static void points_become_spheres_that_suit_their_spacing(void **state)
{
    (void)state;
    static char text[32768] = TEXT "element vertex 402\n" XYZ RGB "element face 0\nend_header\n";
    char *end = text + strlen(text);
    for (int i = 0; i < 400; i++)
        end += sprintf(end, "500000.%02d 5400000.%02d 0 255 0 0\n", i % 20, i / 20);
    sprintf(end, "nan nan nan 0 0 0\n500900 5400000 0 0 0 0\n");
    const char *path = put_text("points.ply", text);
    lr_vec3 origin;
    lr_spheres *spheres = load_points(path, lr_model_defaults(), &origin);
    const lr_spheres_def *def = lr_spheres_definition(spheres);
    assert_int_equal(def->count, 401);
    expect_near(def->radii[0], 0.006, 1e-6);
    expect_vec3(vec3_add(origin, vec3_from_floats(def->centers + 21 * def->center_stride)),
                500000.01, 5400000.01, 0, 1e-6);
    expect_vec3(vec3_from_floats(def->colors), 1, 0, 0, 0);
    lr_release(spheres);

    spheres = load_points(path, (lr_model_options){.fit = 2, .radius = 0.25}, &origin);
    def = lr_spheres_definition(spheres);
    expect_vec3(vec3_add(origin, vec3_from_floats(def->centers)), -1, 0, 0, 1e-6);
    expect_near(def->radii[0], 0.25, 0);
    lr_release(spheres);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_layouts_give_the_same_square),
        cmocka_unit_test(binary_files_are_read_whole_or_not_at_all),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(colors_are_srgb_on_vertices_faces_and_materials),
        cmocka_unit_test(each_corner_has_its_own_uv),
        cmocka_unit_test(points_become_spheres_that_suit_their_spacing),
    };
    return cmocka_run_group_tests(tests, model_folder_setup, model_folder_teardown);
}
