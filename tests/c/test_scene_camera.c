#include "scene/camera.h"
#include "scene_support.h"

static lr_error error;

static lr_vec3 project(const lr_camera *camera, lr_vec3 point, int width, int height)
{
    lr_vec3 pixel;
    assert_true(lr_camera_project(camera, point, width, height, &pixel, &error));
    return pixel;
}

static lr_vec3 view_axis(const lr_camera *camera, int axis)
{
    lr_view view = lr_camera_view(camera, false);
    return lr_transform_column(&view.to_world, axis);
}

static lr_camera draw_camera(uint64_t *seed, bool by_transform)
{
    lr_camera camera = lr_camera_defaults();
    camera.lookfrom = draw_vec3(seed, -9, 9);
    camera.vfov = draw(seed, 5, 120);
    camera.has_transform = by_transform;
    camera.transform = draw_transform(seed);
    return camera;
}

static void bad_cameras_are_refused(void **state)
{
    (void)state;
    lr_camera camera = lr_camera_defaults();
    camera.vfov = 200;
    expect_refusal(lr_camera_check(&camera, &error), "vfov must be between 0 and 180, got 200");
    camera.vfov = 20;
    camera.focus_dist = -1;
    expect_refusal(lr_camera_check(&camera, &error), "focus_dist must be positive");
    camera.focus_dist = 0;
    camera.lookat = camera.lookfrom;
    expect_refusal(lr_camera_check(&camera, &error), "lookfrom and lookat must differ");
    camera.lookfrom.y = 5;
    assert_true(lr_camera_check(&camera, &error));
    expect_vec3(view_axis(&camera, 1), 0, 0, -1, 1e-15);
    camera.vup.y = 1;
    expect_refusal(lr_camera_check(&camera, &error), "vup must not be parallel");
}

static void the_view_is_the_books(void **state)
{
    (void)state;
    lr_camera camera = lr_camera_defaults();
    camera.lookfrom = (lr_vec3){3, 0, 3};
    camera.defocus_angle = 60;
    lr_view view = lr_camera_view(&camera, false);
    expect_near(view.focus, 5, 1e-12);
    expect_near(view.half_height, 5, 1e-12);
    expect_near(view.lens_radius, 5 / sqrt(3), 1e-12);
    expect_vec3(view_axis(&camera, 0), 0.8, 0, -0.6, 1e-12);

    camera.has_transform2 = true;
    camera.transform2 = lr_scale(vec3_splat(7));
    view = lr_camera_view(&camera, true);
    expect_vec3(lr_transform_column(&view.to_world, 2), 0, 0, 1, 1e-12);
}

static void each_projection_puts_points_where_expected(void **state)
{
    (void)state;
    lr_camera camera = lr_camera_defaults();
    expect_vec3(project(&camera, (lr_vec3){-4, 2, -2}, 200, 100), 0, 0, 2, 1e-9);
    lr_vec3 pixel;
    expect_refusal(lr_camera_project(&camera, (lr_vec3){1, 0, 0}, 9, 9, &pixel, &error), "depth 0");
    camera.projection = LR_ORTHOGRAPHIC;
    camera.view_height = 10;
    expect_vec3(project(&camera, (lr_vec3){1, -5, -70}, 200, 100), 110, 100, 70, 1e-9);
    camera.projection = LR_PANORAMA;
    expect_vec3(project(&camera, (lr_vec3){3, 3, 0}, 200, 100), 150, 25, sqrt(18), 1e-9);
}

static void the_matrices_agree_with_project(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int trial = 0; trial < 50; trial++) {
        lr_camera camera = draw_camera(&seed, trial % 2);
        double k[3][3];
        lr_transform to_camera;
        assert_true(lr_camera_matrices(&camera, 320, 200, k, &to_camera, &error));
        expect_near(lr_transform_determinant(&to_camera), 1, 1e-12);
        lr_vec3 point = draw_vec3(&seed, -9, 9), p = lr_transform_point(&to_camera, point);
        expect_vec3(project(&camera, point, 320, 200), k[0][0] * p.x / p.z + k[0][2] + 0.5,
                    k[1][1] * p.y / p.z + k[1][2] + 0.5, p.z, 1e-6);
    }
}

static void framing_fits_tightly_and_keeps_the_direction(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int trial = 0; trial < 200; trial++) {
        lr_camera camera = draw_camera(&seed, trial & 1);
        camera.projection = trial & 2 ? LR_ORTHOGRAPHIC : LR_PERSPECTIVE;
        int width = trial & 4 ? 300 : 40, height = 100;
        lr_vec3 center = draw_vec3(&seed, -50, 50), half = draw_vec3(&seed, 0.1, 9);
        lr_vec3 back = view_axis(&camera, 2);
        lr_bounds bounds = bounds_around(center, half);
        assert_true(lr_camera_frame(&camera, &bounds, (double)width / height, &error));
        expect_vec3(view_axis(&camera, 2), back.x, back.y, back.z, 1e-9);
        expect_near(project(&camera, center, width, height).x, width / 2.0, 1e-6);
        double farthest = 0;
        for (int i = 0; i < 8; i++) {
            lr_vec3 signs = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
            lr_vec3 p = project(&camera, vec3_add(center, vec3_mul(half, signs)), width, height);
            assert_true(p.z > 0);
            farthest = fmax(farthest, fmax(fabs(2 * p.x / width - 1), fabs(2 * p.y / height - 1)));
        }
        expect_near(farthest, 0.95, 0.01);
    }
}

static void an_empty_scene_has_an_overview_but_cannot_be_framed(void **state)
{
    (void)state;
    lr_scene *scene = lr_scene_create(NULL, &error);
    lr_camera camera;
    assert_true(lr_camera_overview(scene, 1.5, &camera, &error));
    lr_bounds nothing = bounds_empty();
    expect_refusal(lr_camera_frame(&camera, &nothing, 1.5, &error), "nothing to frame");
    lr_release(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_cameras_are_refused),
        cmocka_unit_test(the_view_is_the_books),
        cmocka_unit_test(each_projection_puts_points_where_expected),
        cmocka_unit_test(the_matrices_agree_with_project),
        cmocka_unit_test(framing_fits_tightly_and_keeps_the_direction),
        cmocka_unit_test(an_empty_scene_has_an_overview_but_cannot_be_framed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
