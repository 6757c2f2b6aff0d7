#include "base/threads.h"
#include "model_support.h"

/* From Debian's assimp-testmodels. */
#define TEST_MODELS "/usr/share/assimp/models/"

static void need_test_models(void)
{
    if (!try_model(TEST_MODELS "OBJ/box.obj", NULL))
        skip();
}

static double area_of(const char *path)
{
    load_model(path, NULL);
    return lr_mesh_area(loaded.mesh, NULL);
}

static void fbx_materials_are_read(void **state)
{
    (void)state;
    need_test_models();
    load_model(TEST_MODELS "FBX/embedded_ascii/box.FBX", NULL);
    assert_non_null(material_of_triangle(0).color.texture);
    load_model(TEST_MODELS "FBX/phong_cube.fbx", NULL);
    assert_int_equal(material_of_triangle(0).kind, LR_PHONG);
    expect_vec3(material_of_triangle(0).specular.value, 0.125, 0.125, 0.25, 1e-6);
}

static void each_format_loads(void **state)
{
    (void)state;
    need_test_models();
    expect_near(area_of(TEST_MODELS "Collada/cube_triangulate.dae"), 6, 1e-5);
    expect_near(area_of(TEST_MODELS "3DS/cube_with_diffuse_texture.3DS"), 6 * 50 * 50, 1e-2);
    assert_non_null(material_of_triangle(0).color.texture);
    expect_near(area_of(TEST_MODELS "3MF/box.3mf"), 2 * (10 * 20 + 20 * 30 + 30 * 10), 1e-3);
    if (lr_has_gltf()) /* which tells version 1.0 from 2.0 */
        expect_near(area_of(TEST_MODELS "glTF/BoxTextured-glTF/BoxTextured.gltf"), 6, 1e-5);
}

static void a_dae_keeps_its_structure(void **state)
{
    (void)state;
    need_test_models();
    lr_error error;
    lr_scene_file *file = lr_scene_file_load(TEST_MODELS "Collada/duck.dae", NULL, &error);
    assert_non_null(file);
    const lr_scene_file_info *info = lr_scene_file_describe(file);
    assert_int_equal(info->light_count, 1);
    assert_int_equal(info->camera_count, 1);
    expect_near(info->cameras[0].camera.vfov, 37.8492, 1e-3); /* its <yfov> */
    assert_non_null(lr_scene_file_find(file, "LOD3sp").object);
    lr_release(file);
}

/* Every other file is damaged, and must get its own message. */
static bool load_once(void *damaged, size_t index, lr_error *error)
{
    (void)error;
    lr_error own;
    lr_mesh *mesh = lr_model_load(index % 2 ? damaged : TEST_MODELS "3MF/box.3mf", NULL, &own);
    lr_release(mesh);
    return index % 2 ? !mesh && own.status == LR_ERROR_FORMAT : mesh != NULL;
}

static void threads_load_and_fail_at_once(void **state)
{
    (void)state;
    need_test_models();
    lr_error error;
    assert_true(lr_parallel_for(16, 4, load_once, (void *)put_text("bad.dae", "<COL"), &error));
}

static void the_error_says_what_to_install(void **state)
{
    (void)state;
    assert_null(try_model(put_text("model.dae", "<COLLADA/>"), NULL));
    assert_int_equal(loaded.error.status, LR_ERROR_UNAVAILABLE);
    expect_text(loaded.error.message, "libassimp-dev");
}

int main(void)
{
    const struct CMUnitTest with_assimp[] = {
        cmocka_unit_test(fbx_materials_are_read),
        cmocka_unit_test(each_format_loads),
        cmocka_unit_test(a_dae_keeps_its_structure),
        cmocka_unit_test(threads_load_and_fail_at_once),
    };
    const struct CMUnitTest without[] = {cmocka_unit_test(the_error_says_what_to_install)};
    if (lr_has_assimp())
        return cmocka_run_group_tests(with_assimp, model_folder_setup, model_folder_teardown);
    return cmocka_run_group_tests(without, model_folder_setup, model_folder_teardown);
}
