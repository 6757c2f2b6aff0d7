#include "scene_support.h"

static lr_error error;

static lr_bounds bounds_of(lr_object_def def)
{
    lr_object *object = new_object(def);
    lr_bounds bounds;
    assert_true(lr_object_bounds(object, &bounds, &error));
    lr_release(object);
    return bounds;
}

/* `bounds` must hold `sampled`, and reach no more than `slack` beyond it. */
static void expect_cover(lr_bounds bounds, lr_bounds sampled, double slack)
{
    double half = slack / 2;
    expect_vec3(vec3_sub(bounds.max, sampled.max), half, half, half, half + 1e-6);
    expect_vec3(vec3_sub(sampled.min, bounds.min), half, half, half, half + 1e-6);
}

static lr_bounds with_circle(lr_bounds bounds, const lr_transform *to_world, lr_vec3 center,
                             lr_vec3 normal, double radius)
{
    lr_transform frame = lr_transform_with_up(vec3_normalize(normal), center);
    frame = lr_compose(to_world, &frame);
    for (int degrees = 0; degrees < 360; degrees++) {
        lr_vec3 point = {radius * cos(lr_radians(degrees)), 0, radius * sin(lr_radians(degrees))};
        bounds = bounds_with_point(bounds, lr_transform_point(&frame, point));
    }
    return bounds;
}

static void round_shapes_are_tight_under_any_transform(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 20; trial++) {
        lr_transform transform = draw_transform(&seed);
        lr_vec3 a = draw_vec3(&seed, -2, 2), b = draw_vec3(&seed, -2, 2), axis = vec3_sub(b, a);
        lr_object_def def = lr_object_defaults(LR_DISK);
        def.transform = &transform;
        def.disk.center = a;
        def.disk.normal = axis;
        lr_bounds sampled = with_circle(bounds_empty(), &transform, a, axis, 1);
        expect_cover(bounds_of(def), sampled, 1e-3);

        def.kind = LR_CYLINDER;
        def.cylinder.from = a;
        def.cylinder.to = b;
        def.cylinder.radius = 1;
        expect_cover(bounds_of(def), with_circle(sampled, &transform, b, axis, 1), 1e-3);

        def.kind = LR_SPHERE;
        def.sphere.center = a;
        def.sphere.center2 = b;
        def.sphere.moves = true;
        def.sphere.radius = -1;
        sampled = bounds_empty();
        for (int degrees = 0; degrees < 180; degrees += 2) {
            lr_vec3 normal = {cos(lr_radians(degrees)), 0, sin(lr_radians(degrees))};
            sampled = with_circle(sampled, &transform, a, normal, 1);
            sampled = with_circle(sampled, &transform, b, normal, 1);
        }
        expect_cover(bounds_of(def), sampled, 1e-3);
    }
}

static void bulk_geometry_is_measured_by_its_points(void **state)
{
    (void)state;
    const float points[] = {0, 0, 0, 1, 1, 0, 0, 0, 1, 50, 50, 50};
    lr_transform turn = lr_rotate((lr_vec3){0, 0, 1}, 45);
    lr_mesh_def triangle = {.vertex_count = 4,
                            .triangle_count = 1,
                            .vertices = points,
                            .indices = (uint32_t[]){0, 1, 2}};
    lr_object_def def = lr_object_defaults(LR_MESH);
    def.mesh = lr_mesh_create(&triangle, &error);
    expect_cover(bounds_of(def), (lr_bounds){{0, 0, 0}, {1, 1, 1}}, 0);
    def.transform = &turn;
    expect_cover(bounds_of(def), (lr_bounds){{0, 0, 0}, {0, sqrt(2), 1}}, 0);
    lr_release(def.mesh);

    lr_spheres_def ball = {
        .count = 1, .centers = points, .radii = (float[]){0.5F}, .centers2 = points + 3};
    def.kind = LR_SPHERES;
    def.spheres = lr_spheres_create(&ball, &error);
    expect_cover(bounds_of(def), (lr_bounds){{-0.5, -0.5, -0.5}, {0.5, sqrt(2) + 0.5, 0.5}}, 0);
    lr_release(def.spheres);
}

static void motion_is_covered_all_along_its_path(void **state)
{
    (void)state;
    uint64_t seed = 3;
    lr_object *box = new_object(lr_object_defaults(LR_BOX));
    for (int trial = 0; trial < 50; trial++) {
        lr_transform from = draw_transform(&seed), to = draw_transform(&seed);
        lr_bounds sampled = bounds_empty();
        for (int step = 0; step <= 500; step++) {
            lr_transform pose = lr_transform_blend(&from, &to, step / 500.0);
            sampled = bounds_union(sampled,
                                   lr_transform_bounds(&pose, (lr_bounds){{0, 0, 0}, {1, 1, 1}}));
        }
        lr_object_def def = trial % 2 ? group_def(&box, 1) : lr_object_defaults(LR_BOX);
        def.transform = &from;
        def.transform2 = &to;
        expect_cover(bounds_of(def), sampled, 0.02);
    }
    lr_release(box);
}

static void planes_lights_and_backdrops_are_left_out(void **state)
{
    (void)state;
    lr_object_def backdrop = lr_object_defaults(LR_SPHERE);
    backdrop.backdrop = true;
    lr_object *members[] = {new_object(backdrop), new_object(lr_object_defaults(LR_PLANE)),
                            new_object(lr_object_defaults(LR_POINT_LIGHT)),
                            new_object(lr_object_defaults(LR_QUAD))};
    assert_true(bounds_is_empty(bounds_of(group_def(members, 3))));

    lr_transform scale = lr_scale(vec3_splat(2)), move = lr_translate((lr_vec3){5, 0, 0});
    lr_object_def def = group_def(members, 4);
    def.transform = &scale;
    lr_object_def instance = lr_object_defaults(LR_INSTANCE);
    instance.instance = new_object(def);
    instance.transform = &move;
    expect_cover(bounds_of(instance), (lr_bounds){{5, 0, 0}, {7, 2, 0}}, 0);
    lr_release(instance.instance);
    for (size_t i = 0; i < LENGTH(members); i++)
        lr_release(members[i]);
}

static void transforms_that_overflow_together_are_an_error(void **state)
{
    (void)state;
    lr_transform huge = lr_scale(vec3_splat(LR_MAX_MAGNITUDE));
    lr_object *object = new_object(lr_object_defaults(LR_SPHERE));
    for (int level = 0; level < 40; level++) {
        lr_object_def def = lr_object_defaults(LR_INSTANCE);
        def.instance = object;
        def.transform = &huge;
        object = new_object(def);
        lr_release(def.instance);
    }
    lr_bounds bounds;
    expect_refusal(lr_object_bounds(object, &bounds, &error), "overflow");
    lr_release(object);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_shapes_are_tight_under_any_transform),
        cmocka_unit_test(bulk_geometry_is_measured_by_its_points),
        cmocka_unit_test(motion_is_covered_all_along_its_path),
        cmocka_unit_test(planes_lights_and_backdrops_are_left_out),
        cmocka_unit_test(transforms_that_overflow_together_are_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
