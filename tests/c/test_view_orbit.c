/* The window's camera moves, checked against lr_camera_project. */
#include "scene_support.h"
#include "view/orbit.h"

enum { WIDTH = 300, HEIGHT = 200, TRIALS = 200 };

static lr_error error;

static lr_vec3 project(const lr_camera *camera, lr_vec3 point)
{
    lr_vec3 pixel;
    assert_true(lr_camera_project(camera, point, WIDTH, HEIGHT, &pixel, &error));
    return pixel;
}

static lr_camera draw_camera(uint64_t *seed, int trial)
{
    lr_camera camera = lr_camera_defaults();
    camera.projection = (lr_projection)(trial % 3);
    camera.has_transform = trial % 2;
    camera.transform = draw_transform(seed);
    camera.lookfrom = draw_vec3(seed, -9, 9);
    camera.vup = trial % 5 ? vec3_splat(0) : draw_vec3(seed, -1, 1);
    camera.vfov = draw(seed, 5, 120);
    camera.focus_dist = trial % 7 ? 0 : draw(seed, 1, 5);
    return camera;
}

/* A point that the camera sees at this pixel. */
static lr_vec3 point_at(const lr_camera *camera, double x, double y, double distance)
{
    lr_vec3 origin, direction;
    lr_orbit_ray(camera, (x - WIDTH / 2.0) / HEIGHT, (HEIGHT / 2.0 - y) / HEIGHT,
                 (double)WIDTH / HEIGHT, &origin, &direction);
    return vec3_add(origin, vec3_scale(vec3_normalize(direction), distance));
}

static void taking_over_and_focusing_keep_the_view(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        lr_camera camera = draw_camera(&seed, trial);
        double x = draw(&seed, 1, WIDTH - 1), y = draw(&seed, 1, HEIGHT - 1);
        lr_vec3 point = point_at(&camera, x, y, draw(&seed, 1, 20));
        double depth = project(&camera, point).z;
        expect_vec3(project(&camera, point), x, y, depth, 1e-6);

        lr_bounds bounds = bounds_around(draw_vec3(&seed, -9, 9), vec3_splat(2));
        lr_camera aimed = lr_orbit_camera(&camera, &bounds);
        assert_false(aimed.has_transform);
        expect_vec3(project(&aimed, point), x, y, depth, 1e-6);
        lr_orbit_focus(&camera, point);
        expect_near(camera.focus_dist, depth, 1e-9);
        expect_vec3(project(&camera, point), x, y, depth, 1e-6);
    }
}

static void what_is_at_lookat_follows_a_pan_and_a_zoom(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        lr_camera given = draw_camera(&seed, trial);
        if (given.projection == LR_PANORAMA)
            continue;
        lr_bounds nothing = bounds_empty();
        lr_camera camera = lr_orbit_camera(&given, &nothing);
        lr_vec3 point = camera.lookat;
        lr_orbit_pan(&camera, 0.1, 0.2);
        lr_orbit_zoom(&camera, 0.5);
        lr_vec3 pixel = project(&camera, point);
        expect_near(pixel.x, WIDTH / 2.0 + 0.2 * HEIGHT, 1e-6);
        expect_near(pixel.y, HEIGHT / 2.0 - 0.4 * HEIGHT, 1e-6);
    }
}

static void orbiting_keeps_its_distance_and_never_tips_over(void **state)
{
    (void)state;
    uint64_t seed = 3;
    lr_camera camera = lr_camera_defaults();
    camera.lookfrom = (lr_vec3){0, 7, -1}; /* straight down */
    for (int trial = 0; trial < TRIALS; trial++) {
        lr_orbit_turn(&camera, draw(&seed, -2, 2), draw(&seed, -2, 2));
        assert_true(lr_camera_check(&camera, &error));
        expect_near(vec3_length(vec3_sub(camera.lookfrom, camera.lookat)), 7, 1e-9);
        assert_true(project(&camera, vec3_add(camera.lookat, (lr_vec3){0, 1, 0})).y < HEIGHT / 2.0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(taking_over_and_focusing_keep_the_view),
        cmocka_unit_test(what_is_at_lookat_follows_a_pan_and_a_zoom),
        cmocka_unit_test(orbiting_keeps_its_distance_and_never_tips_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
