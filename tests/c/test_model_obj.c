#include "io/model/words.h"
#include "model_support.h"

#include <stdio.h>

#define SAMPLES "tests/data/obj/"
#define POINTS "v 0 0 0\nv 2 0 0\nv 0 3 0\n"

static const lr_mesh_def *load_text(const char *text)
{
    return load_model(put_text("model.obj", text), NULL);
}

static void check_sample(char *row)
{
    enum { NAME, OUTCOME, TRIANGLES, AREA, LINE, COLUMNS };
    char *cells[COLUMNS], path[256], place[256];
    for (int i = 0; i < COLUMNS; i++)
        cells[i] = strsep(&row, "\t");
    snprintf(path, sizeof path, SAMPLES "%s", cells[NAME]);
    if (strcmp(cells[OUTCOME], "error") == 0) {
        assert_null(try_model(path, NULL));
        snprintf(place, sizeof place, "%s:%s: ", cells[NAME], cells[LINE]);
        expect_text(loaded.error.message, place);
        return;
    }
    const lr_mesh_def *def = load_model(path, NULL);
    assert_int_equal(loaded.warning_count > 0, strcmp(cells[OUTCOME], "warn") == 0);
    if (*cells[TRIANGLES] != '-')
        assert_int_equal(def->triangle_count, strtol(cells[TRIANGLES], NULL, 10));
    expect_near(lr_mesh_area(loaded.mesh, NULL), strtod(cells[AREA], NULL), 1e-4);
}

static void every_sample_does_what_the_table_says(void **state)
{
    (void)state;
    FILE *table = fopen(SAMPLES "expected.tsv", "r");
    assert_non_null(table);
    char row[512];
    int rows = 0;
    while (fgets(row, sizeof row, table))
        if (rows++ > 0)
            check_sample(row);
    fclose(table);
    assert_true(rows > 20);
}

static void other_layouts_give_the_same_triangle(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "v 0 0 0\rv 2 0 0\rv 0 3 0\rf 1 2 3\r",
        "v 0 0 0\r\nv 2 \\ \r\n0 0\r\nv 0 3 0\r\nf 1 2 \\\r\n3\\",
        "v 0 0 0\n\xef\xbb\xbfv 2 0 0\nv 0 3 0#top\nf 1 2 3#only\n\x1a",
        "f 1 2 3\n" POINTS,
        "V 0 0 0\nV 2 0 0\nV 0 3 0\nF +1 2/ -1\n",
        POINTS "vt -1.#IND00 0\nvn -nan(ind) 1.#QNAN inf\nf 1/1/1 2 3//1\n",
    };
    for (size_t i = 0; i < LENGTH(texts); i++) {
        const lr_mesh_def *def = load_text(texts[i]);
        assert_int_equal(def->triangle_count, 1);
        assert_memory_equal(def->vertices, ((float[]){0, 0, 0, 2, 0, 0, 0, 3, 0}), 36);
        assert_memory_equal(def->indices, ((uint32_t[]){0, 1, 2}), 12);
    }
}

static void faults_are_named_with_their_physical_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"v 1 2\n", "model.obj:1: a number is missing"},
        {"\r\rv 1 2 3x\r", "model.obj:3: '3x' is not a number"},
        {"v 1 \\\n 2 \\\r\n 3,5\n", "model.obj:3: '3,5' is not a number (numbers take a decimal"},
        {"v 1.#INF00 0 0\n", "model.obj:1: a vertex's position must be finite, got inf"},
        {"v 1e13 0 0\n", "model.obj:1: a vertex's position must be at most 1e+12"},
        {"v1 2 3\n", "model.obj:1: expected a space after 'v'"},
        {POINTS "f 1 2 -4\n", "model.obj:4: vertex index -4 is out of range; there are 3 so far"},
        {POINTS "f 1 \\\n2 4\nf 1 2 5\n", "model.obj:5: vertex index 4 is out of range"},
        {POINTS "f 1/1 2/1 3/1\n", "model.obj:4: texture coordinate index 1 is out of range"},
        {POINTS "f 1//0 2 3\n", "model.obj:4: normal index 0; indices start at 1"},
        {POINTS "f 1 2 4294967299\n", "model.obj:4: vertex index in '4294967299' is out of range"},
        {POINTS "f 1 2 3.0\n", "model.obj:4: '3.0' is not a corner"},
        {POINTS "l 1 2 3\n", "model.obj: the model has no faces, only points"},
        {"", "model.obj: the model has no faces"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
        {"\n\n<!DOCTYPE html>\n", "web page"},
        {"\xff\xfev", "UTF-16"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_null(try_model(put_text("model.obj", cases[i][0]), NULL));
        expect_text(loaded.error.message, cases[i][1]);
    }
    assert_null(try_model(put_bytes("model.obj", "#\n\0\0", 4), NULL));
    expect_text(loaded.error.message, "model.obj:2: a NUL byte");
    assert_null(try_model(SAMPLES "absent.obj", NULL));
    expect_text(loaded.error.message, "absent.obj': No such file");
    assert_null(try_model(SAMPLES "maps", NULL));
    expect_text(loaded.error.message, "Is a directory");
    assert_null(try_model(SAMPLES "basic.mtl", NULL));
    expect_text(loaded.error.message, "unknown model format");
}

static void numbers_agree_with_the_c_library(void **state)
{
    (void)state;
    uint64_t seed = 9;
    for (int trial = 0; trial < 20000; trial++) {
        char text[128], *at = text;
        double mantissa = draw(&seed, -1, 1), read;
        double value = mantissa * pow(10, draw(&seed, -30, 30));
        snprintf(text, sizeof text, trial % 2 ? "%.*e" : "%.*f", trial % 41, value);
        assert_true(lr_take_number(&at, &read) && *at == '\0');
        expect_near(read, strtod(text, NULL), 1e-14 * fabs(read)); /* MinGW's pow is less exact */
    }
}

/* Slides statements that need more than one byte of context across the end of the first block. */
static void the_end_of_a_block_is_invisible(void **state)
{
    (void)state;
    enum { BLOCK = 1 << 16 };
    static char text[BLOCK + 64];
    const char tail[] = "\r\nv 1 \\\r\n2 3\r\n\r\nv 1 2 x\r\n";
    for (size_t start = BLOCK - sizeof tail; start <= BLOCK; start++) {
        memset(text, '#', start);
        memcpy(text + start, tail, sizeof tail);
        assert_null(try_model(put_text("model.obj", text), NULL));
        expect_text(loaded.error.message, "model.obj:5: 'x' is not a number");
    }
}

static void uvs_and_normals_follow_their_corners(void **state)
{
    (void)state;
    const lr_mesh_def *def = load_model(SAMPLES "negative_indices.obj", NULL);
    assert_memory_equal(def->normal_indices, ((uint32_t[]){0, 0, 0, 0, 0, 0, 1, 1, 1}), 36);
    assert_memory_equal(def->uv_indices + 5, ((uint32_t[]){LR_NO_INDEX, 0, 1, 1}), 16);
    def = load_model(SAMPLES "unusable_normals.obj", NULL);
    assert_memory_equal(def->normals, ((float[]){0, 0, 0, 0, 0, 0, 0, 0, 25}), 36);

    def = load_text(POINTS "vt 0 0\nvt 1 0\nvt 0 1\nvn 0 0 1\nf 1/1 2/2 3/3\n");
    assert_true(def->uvs && !def->uv_indices && !def->normals);
}

static void vertex_colors_are_srgb(void **state)
{
    (void)state;
    const lr_mesh_def *def = load_text("v 0 0 0 255 128 0\nv 2 0 0 1 1 1\nv 0 3 0\nf 1 2 3\n");
    expect_vec3(vec3_from_floats(def->colors), 1, 0.215861, 0, 1e-6);
    expect_vec3(vec3_from_floats(def->colors + 6), 0.5, 0.5, 0.5, 0);
    put_text("red.mtl", "newmtl red\nKd 1 0 0\n");
    def = load_text("mtllib red.mtl\nusemtl red\n" POINTS "v 1 1 1 0.5 0.5 0.5\nf 1 2 4\n");
    expect_vec3(vec3_from_floats(def->colors), 1, 0, 0, 0);
    expect_vec3(vec3_from_floats(def->colors + 9), 0.214041, 0.214041, 0.214041, 1e-6);
}

static void fit_stands_the_faces_on_the_origin(void **state)
{
    (void)state;
    const char *path = put_text("model.obj", "v 4 5 6\nv 8 5 6\nv 4 7 7\nv 1e12 0 0\nf 1 2 3\n");
    lr_model_options options = {.fit = 8, .smooth = LR_ON};
    load_model(path, &options);
    expect_vec3(loaded.mesh->bulk.bounds.min, -4, 0, -1, 0);
    expect_vec3(loaded.mesh->bulk.bounds.max, 4, 4, 1, 0);
    assert_non_null(loaded.mesh->shading_normals);
    options.fit = -1;
    assert_null(try_model(path, &options));
    expect_text(loaded.error.message, "fit must be positive, got -1");
}

static lr_vec3 normal_at(const lr_mesh_def *def, size_t corner)
{
    uint32_t index = (def->normal_indices ? def->normal_indices : def->indices)[corner];
    return index == LR_NO_INDEX ? vec3_splat(0) : vec3_from_floats(def->normals + 3 * index);
}

static void smoothing_groups_share_normals(void **state)
{
    (void)state;
    /* Three faces meet at the origin, facing +z, +x and +y. Group 1 comes in two runs. */
    const char *path = put_text("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0 -1 0\n"
                                             "s 1\nf 1 2 3\ns 2\nf 1 4 2\ns 1\nf 1 3 4\n"
                                             "s off\nf 1 2 3\ns 3\nf 1//1 2//1 3//1\n");
    const lr_mesh_def *def = load_model(path, NULL);
    expect_vec3(normal_at(def, 0), sqrt(0.5), 0, sqrt(0.5), 1e-7);
    expect_vec3(normal_at(def, 1), 0, 0, 1, 0);
    expect_vec3(normal_at(def, 3), 0, 1, 0, 0);
    expect_vec3(normal_at(def, 6), sqrt(0.5), 0, sqrt(0.5), 1e-7);
    expect_vec3(normal_at(def, 9), 0, 0, 0, 0);
    expect_vec3(normal_at(def, 12), 0, -1, 0, 0);
    assert_int_equal(load_model(path, &(lr_model_options){.smooth = LR_OFF})->normal_count, 1);
}

static lr_vec3 position_of(const lr_mesh_def *def, size_t vertex)
{
    return vec3_add(def->origin, vec3_from_floats(def->vertices + 3 * vertex));
}

static void survey_coordinates_keep_their_detail(void **state)
{
    (void)state;
    const char *path =
        put_text("model.obj", "v 500000.001 -5400000.002 100\nv 500001 -5400000 100\n"
                              "v 500000 -5400001.003 100\nf 1 2 3\n");
    expect_vec3(position_of(load_model(path, NULL), 2), 500000, -5400001.003, 100, 1e-6);
    const lr_mesh_def *def = load_model(path, &(lr_model_options){.up = LR_UP_Z});
    expect_vec3(position_of(def, 0), 500000.001, 100, 5400000.002, 1e-6);
    expect_vec3(load_model(path, &(lr_model_options){.fit = 1})->origin, 0, 0, 0, 0);

    /* A huge floor must not cost a small thing near zero its own. */
    def = load_text("v -1e6 0 -1e6\nv 1e6 0 0\nv 0.001 0 0.002\nf 1 2 3\n");
    expect_vec3(position_of(def, 0), -1e6, 0, -1e6, 0);
    expect_vec3(position_of(def, 2), 0.001, 0, 0.002, 1e-9);
}

static void thousands_of_materials_keep_their_faces(void **state)
{
    (void)state;
    enum { COUNT = 3000, DEFINED = 2000 };
    static char obj[80 * COUNT] = "mtllib many.mtl\n" POINTS, mtl[40 * COUNT];
    char *obj_end = obj + strlen(obj), *mtl_end = mtl;
    for (int i = 0; i < 2 * COUNT; i++)
        obj_end += sprintf(obj_end, "usemtl m%d\nf 1 2 3\n", i % COUNT);
    for (int i = DEFINED - 1; i >= 0; i--)
        mtl_end += sprintf(mtl_end, "newmtl m%d\nKs 1\nNs %d\n", i, i);
    put_text("many.mtl", mtl);
    assert_int_equal(load_text(obj)->material_count, COUNT);
    for (int i = 0; i < DEFINED; i++)
        expect_near(material_of_triangle(COUNT + i).shininess.value.x, i / 4.0, 0);
    assert_int_equal(loaded.warning_count, 21);
    expect_text(loaded.warnings, "the material 'm2000' is not defined");
    expect_text(loaded.warnings, "further warnings are left out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_does_what_the_table_says),
        cmocka_unit_test(other_layouts_give_the_same_triangle),
        cmocka_unit_test(faults_are_named_with_their_physical_line),
        cmocka_unit_test(numbers_agree_with_the_c_library),
        cmocka_unit_test(the_end_of_a_block_is_invisible),
        cmocka_unit_test(uvs_and_normals_follow_their_corners),
        cmocka_unit_test(vertex_colors_are_srgb),
        cmocka_unit_test(fit_stands_the_faces_on_the_origin),
        cmocka_unit_test(smoothing_groups_share_normals),
        cmocka_unit_test(survey_coordinates_keep_their_detail),
        cmocka_unit_test(thousands_of_materials_keep_their_faces),
    };
    return cmocka_run_group_tests(tests, model_folder_setup, model_folder_teardown);
}
