#include "io/file.h"
#include "model_support.h"

#define SAMPLE "tests/data/scans/corner.stl"
#define FACET                                                                                      \
    "facet normal 0 0 1 outer loop vertex 0 0 0 vertex 2 0 0 vertex 0 3 0 endloop endfacet"

static void it_is_flat_unless_smoothed(void **state)
{
    (void)state;
    assert_int_equal(load_model(SAMPLE, NULL)->material_count, 0);
    assert_null(loaded.mesh->shading_normals);
    assert_int_equal(load_model(SAMPLE, &(lr_model_options){.smooth = LR_ON})->vertex_count, 4);
    lr_vec3 shared = vec3_normalize(vec3_from_floats(loaded.mesh->shading_normals));
    expect_vec3(shared, sqrt(0.5), 0, sqrt(0.5), 1e-6);
}

static void other_layouts_give_the_same_triangle(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "solid a " FACET " endsolid a",
        "\xef\xbb\xbf\n solid vertex count 1\r" FACET "\rendsolid\r\x1a",
        "solid\nendsolid\nsolid b\n" FACET "\nendsolid b\nSaved by a program\n",
        "SOLID A\r\nFACET NORMAL NAN NAN NAN\r\nOUTER LOOP\r\nVERTEX 0 0 0\r\nVERTEX\t+2.E+00 0 "
        "0\r\n"
        "VERTEX 0 3 0\r\nENDLOOP\r\nENDFACET\r\nEND SOLID A\r\n",
    };
    for (size_t i = 0; i < LENGTH(texts); i++) {
        load_model(put_text("part.STL", texts[i]), NULL);
        expect_near(lr_mesh_area(loaded.mesh, NULL), 3, 0);
    }
}

static void text_that_is_cut_short_is_refused(void **state)
{
    (void)state;
    lr_buffer file;
    assert_true(lr_read_file(SAMPLE, &file, NULL));
    for (size_t size = 0; size < file.size - strlen(" corner\n"); size++) {
        assert_null(try_model(put_bytes("part.stl", file.bytes, size), NULL));
        expect_text(loaded.error.message, "cut short");
    }
    lr_buffer_free(&file);
    assert_null(try_model(put_text("part.stl", "solid\nvertex 0,5 0 0\nendsolid"), NULL));
    expect_text(loaded.error.message, "part.stl:2: '0,5' is not a number");
}

enum { ONE_TRIANGLE = 134 };

static const lr_mesh_def *try_binary(const char *header, unsigned attribute, size_t size)
{
    static const float corners[] = {0, 0, 0, 2, 0, 0, 0, 3, 0};
    unsigned char file[2 * ONE_TRIANGLE] = {[80] = 1, [132] = attribute & 255, attribute >> 8};
    memcpy(file, header, strlen(header) + 1);
    memcpy(file + 96, corners, sizeof corners);
    return try_model(put_bytes("part.stl", file, size), NULL);
}

static void a_binary_file_goes_by_its_count(void **state)
{
    (void)state;
    for (size_t size = 82; size < ONE_TRIANGLE + 60; size++) {
        const lr_mesh_def *def = try_binary("solid, says this header", 0, size);
        if (size < ONE_TRIANGLE) {
            expect_text(loaded.error.message, "cut short");
            continue;
        }
        assert_true(def && def->triangle_count == 1 && !def->colors);
        expect_near(lr_mesh_area(loaded.mesh, NULL), 3, 0);
        assert_int_equal(loaded.warning_count, size >= ONE_TRIANGLE + 50);
    }
}

static lr_vec3 color_of(const char *header, unsigned attribute)
{
    return vec3_from_floats(try_binary(header, attribute, ONE_TRIANGLE)->colors);
}

static void facet_colors_follow_their_program(void **state)
{
    (void)state;
    expect_vec3(color_of("VisCAM", 0x801f), 0, 0, 1, 0);
    expect_vec3(color_of("COLOR=\1\xff\1\xff", 0x001f), 1, 0, 0, 0);
    expect_vec3(color_of("COLOR=\1\xff\1\xff", 0x801f), 0, 1, 0, 0.001);
    expect_vec3(color_of("VCG COLOR=\1\xff\1\xff", 0x801f), 1, 0, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_flat_unless_smoothed),
        cmocka_unit_test(other_layouts_give_the_same_triangle),
        cmocka_unit_test(text_that_is_cut_short_is_refused),
        cmocka_unit_test(a_binary_file_goes_by_its_count),
        cmocka_unit_test(facet_colors_follow_their_program),
    };
    return cmocka_run_group_tests(tests, model_folder_setup, model_folder_teardown);
}
