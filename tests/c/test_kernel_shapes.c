/* The derivatives that surfaces give, against differences between neighbouring hits. */
#include "scene_support.h"

#include "kernel/shapes/shape.h"

static lr_vec3 first_lane(v3 a)
{
    return (lr_vec3){a.x[0], a.y[0], a.z[0]};
}

static v3 all_lanes(lr_vec3 a)
{
    return (v3){vsplat((float)a.x), vsplat((float)a.y), vsplat((float)a.z)};
}

static bool find_hit(const shape_class *shape, const lr_geometry *geometry, lr_vec3 from,
                     lr_vec3 to, surface *found)
{
    vray ray = new_ray(all_lanes(from), all_lanes(vec3_normalize(vec3_sub(to, from))));
    if (geometry->rows) {
        float leaf[LR_LEAF_SHAPE + 8];
        memcpy(leaf + LR_LEAF_SHAPE, geometry->rows, geometry->row_size * sizeof *leaf);
        ray.tmax = shape->leaf_distance(geometry, &ray, (members){leaf, 1, true});
    } else {
        ray.tmax = shape->distance(geometry, &ray);
    }
    if (!(ray.tmax[0] > 0))
        return false;
    *found = (surface){0};
    shape->surface(&(surface_query){.geometry = geometry, .ray = &ray, .textured = true}, found);
    return true;
}

static void check_derivatives(const shape_class *shape, lr_geometry geometry)
{
    uint64_t seed = 1;
    int compared = 0;
    for (int i = 0; i < 400; i++) {
        lr_vec3 from = vec3_scale(vec3_normalize(draw_vec3(&seed, -1, 1)), 4);
        lr_vec3 to = draw_vec3(&seed, -1, 1), beside = vec3_add(to, draw_vec3(&seed, -1e-3, 1e-3));
        surface a, b;
        if (!find_hit(shape, &geometry, from, to, &a) ||
            !find_hit(shape, &geometry, from, beside, &b))
            continue;
        double du = b.uv.u[0] - a.uv.u[0], dv = b.uv.v[0] - a.uv.v[0];
        /* Not across an edge or a seam, nor at a pole. */
        if (v3_dot(a.normal, b.normal)[0] < 0.999 || fmax(fabs(du), fabs(dv)) > 2e-3)
            continue;
        lr_vec3 moved = first_lane(v3_sub(b.point, a.point));
        lr_vec3 predicted =
            vec3_add(vec3_scale(first_lane(a.along_u), du), vec3_scale(first_lane(a.along_v), dv));
        expect_near(vec3_length(vec3_sub(predicted, moved)), 0, 0.02 * vec3_length(moved) + 3e-6);
        compared++;
    }
    assert_true(compared > 50);
}

static void derivatives_are_true(void **state)
{
    (void)state;
    static const float rod[8] = {-0.5F, 0.1F, 0.2F, 0.4F, 0.6F, -0.3F, 0.5F};
    check_derivatives(&cylinder_shape, (lr_geometry){0});
    check_derivatives(&cone_shape, (lr_geometry){.parameters = {1, 0}});
    check_derivatives(&cone_shape, (lr_geometry){.parameters = {0.4F, 1}});
    check_derivatives(&torus_shape, (lr_geometry){.parameters = {0.4F}});
    check_derivatives(&capsule_shape, (lr_geometry){.rows = rod, .row_size = 7});
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(derivatives_are_true)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
