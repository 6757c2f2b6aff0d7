/* Trees against brute force in double precision: single rays, and camera rays in streams. */
#include "render_support.h"

#include <stdlib.h>

enum { COUNT = 300, COPIES = 40, SIDE = 40 };

/* COUNT spheres or triangles, placed `copies` times. */
typedef struct {
    bool triangles;
    size_t copies;
    float points[COUNT * 9], radii[COUNT];
    lr_transform transforms[COPIES];
} cloud;

typedef struct {
    double distance;
    size_t copy, element;
} meeting;

static void fill(cloud *made, bool triangles, size_t copies, uint64_t *seed)
{
    made->triangles = triangles;
    made->copies = copies;
    for (size_t i = 0; i < COUNT; i++) {
        lr_vec3 center = draw_vec3(seed, -1, 1);
        made->radii[i] = (float)draw(seed, 0.01, 0.08);
        size_t corners = triangles ? 3 : 1;
        for (size_t k = 0; k < corners; k++)
            vec3_to_floats(vec3_add(center, draw_vec3(seed, -0.15, 0.15)),
                           made->points + 3 * (i * corners + k));
    }
    for (size_t i = 0; i < copies; i++)
        made->transforms[i] = i ? draw_transform(seed) : lr_identity();
}

static lr_scene *scene_of_cloud(const cloud *from)
{
    lr_object_def def = lr_object_defaults(from->triangles ? LR_MESH : LR_SPHERES);
    uint32_t indices[3 * COUNT];
    for (uint32_t i = 0; i < 3 * COUNT; i++)
        indices[i] = i;
    lr_mesh_def mesh = {.vertex_count = LENGTH(indices),
                        .triangle_count = COUNT,
                        .vertices = from->points,
                        .indices = indices};
    lr_spheres_def spheres = lr_spheres_defaults();
    spheres.count = COUNT;
    spheres.centers = from->points;
    spheres.radii = from->radii;
    void *bulk = from->triangles ? (void *)(def.mesh = lr_mesh_create(&mesh, NULL))
                                 : (void *)(def.spheres = lr_spheres_create(&spheres, NULL));
    lr_scene *scene = lr_scene_create(NULL, NULL);
    for (size_t i = 0; i < from->copies; i++) {
        def.transform = &from->transforms[i];
        add_object(scene, def);
    }
    lr_release(bulk);
    return scene;
}

/* Moeller and Trumbore's test. */
static double to_triangle(const float *corners, lr_vec3 origin, lr_vec3 d)
{
    lr_vec3 a = vec3_from_floats(corners), s = vec3_sub(origin, a);
    lr_vec3 first = vec3_sub(vec3_from_floats(corners + 3), a),
            second = vec3_sub(vec3_from_floats(corners + 6), a);
    lr_vec3 p = vec3_cross(d, second), q = vec3_cross(s, first);
    double scale = 1 / vec3_dot(first, p), u = vec3_dot(s, p) * scale, v = vec3_dot(d, q) * scale;
    return u >= 0 && v >= 0 && u + v <= 1 ? vec3_dot(second, q) * scale : NAN;
}

static double to_sphere(const float *center, double radius, lr_vec3 origin, lr_vec3 d)
{
    lr_vec3 gap = vec3_sub(vec3_from_floats(center), origin);
    double a = vec3_dot(d, d), b = vec3_dot(gap, d);
    double root = sqrt(b * b - a * (vec3_dot(gap, gap) - radius * radius));
    return (b > root ? b - root : b + root) / a;
}

static meeting brute_force(const cloud *all, lr_vec3 origin, lr_vec3 direction)
{
    meeting best = {.distance = INFINITY};
    for (size_t copy = 0; copy < all->copies; copy++) {
        lr_transform inverse;
        assert_true(lr_invert(&all->transforms[copy], &inverse));
        lr_vec3 o = lr_transform_point(&inverse, origin),
                d = lr_transform_vector(&inverse, direction);
        for (size_t i = 0; i < COUNT; i++) {
            double t = all->triangles ? to_triangle(all->points + 9 * i, o, d)
                                      : to_sphere(all->points + 3 * i, all->radii[i], o, d);
            if (t > 0 && t < best.distance)
                best = (meeting){t, copy, i};
        }
    }
    return best;
}

static void check_single_rays(const cloud *all, const lr_scene *scene, uint64_t *seed)
{
    lr_probe *probe = lr_probe_create(scene, NULL);
    int hits = 0;
    for (int i = 0; i < 200; i++) {
        lr_vec3 origin = draw_vec3(seed, -1, 1), direction = vec3_normalize(draw_vec3(seed, -1, 1));
        if (i % 10 == 0)
            direction = (lr_vec3){0, i % 20 ? -1 : 1, 0};
        meeting expected = brute_force(all, origin, direction);
        lr_hit hit;
        assert_int_equal(lr_probe_hit(probe, origin, direction, 0, INFINITY, &hit),
                         isfinite(expected.distance) != 0);
        if (isinf(expected.distance))
            continue;
        hits++;
        assert_int_equal(hit.object, expected.copy);
        assert_int_equal(hit.element, expected.element);
        expect_near(hit.distance, expected.distance, 1e-4);
    }
    assert_true(hits > 20);
    lr_release(probe);
}

static lr_image *labelled(const lr_scene *scene, double vfov, const char *isa)
{
    lr_camera camera = lr_camera_defaults();
    camera.lookfrom.z = 4;
    camera.vfov = vfov;
    lr_render_options options = lr_render_defaults();
    options.width = options.height = SIDE;
    options.samples = 1;
    options.isa = isa;
    options.passes = 1 << LR_PASS_DEPTH | 1 << LR_PASS_ID | 1 << LR_PASS_ELEMENT;
    return render(scene, &camera, &options);
}

static double label_at(const lr_image *image, lr_pass pass, int pixel)
{
    return lr_image_pixels(lr_image_pass(image, pass))[pixel];
}

/* A narrow view makes thin beams, and a wide one beams that enter many children. */
static void check_camera_rays(const cloud *all, const lr_scene *scene, double vfov)
{
    isa_list isas = usable_isas();
    lr_image *images[LENGTH(isas.names)] = {0};
    for (size_t i = 0; isas.names[i]; i++)
        images[i] = labelled(scene, vfov, isas.names[i]);
    double pitch = 2 * tan(lr_radians(vfov / 2)) / SIDE;
    for (int pixel = 0; pixel < SIDE * SIDE; pixel += 3) {
        int x = pixel % SIDE, y = pixel / SIDE;
        lr_vec3 direction = {(x + 0.5 - SIDE / 2.0) * pitch, (SIDE / 2.0 - y - 0.5) * pitch, -1};
        meeting expected = brute_force(all, (lr_vec3){0, 0, 4}, direction);
        bool hit = isfinite(expected.distance);
        for (lr_image **image = images; *image; image++) {
            expect_near(label_at(*image, LR_PASS_ID, pixel), hit ? (double)expected.copy + 1 : 0,
                        0);
            expect_near(label_at(*image, LR_PASS_ELEMENT, pixel),
                        hit ? (double)expected.element + 1 : 0, 0);
            expect_near(label_at(*image, LR_PASS_DEPTH, pixel), hit ? expected.distance : 0, 1e-3);
        }
    }
    for (lr_image **image = images; *image; image++)
        lr_release(*image);
}

static void check(bool triangles, size_t copies)
{
    static cloud all;
    uint64_t seed = copies + triangles;
    fill(&all, triangles, copies, &seed);
    lr_scene *scene = scene_of_cloud(&all);
    check_single_rays(&all, scene, &seed);
    check_camera_rays(&all, scene, 4);
    check_camera_rays(&all, scene, 40);
    lr_release(scene);
}

static void spheres_match_brute_force(void **state)
{
    (void)state;
    check(false, 1);
    check(false, COPIES);
}

static void triangles_match_brute_force(void **state)
{
    (void)state;
    check(true, 1);
    check(true, COPIES);
}

static lr_scene *row_of_spheres(size_t count, double (*place)(size_t))
{
    float *centers = calloc(3 * count, sizeof *centers), radius = 0.25F;
    for (size_t i = 0; i < count; i++)
        centers[3 * i] = (float)place(i);
    lr_spheres_def set = {.count = count, .centers = centers, .radii = &radius, .center_stride = 3};
    lr_object_def def = lr_object_defaults(LR_SPHERES);
    def.spheres = lr_spheres_create(&set, NULL);
    lr_scene *scene = lr_scene_create(NULL, NULL);
    add_object(scene, def);
    lr_release(def.spheres);
    free(centers);
    return scene;
}

static double evenly(size_t i)
{
    return (double)i;
}

static double all_alike(size_t i)
{
    return i ? 5 : 0;
}

static double ever_wider(size_t i)
{
    return i < 60 ? floor(pow(1.5, (double)i)) - 1 + (double)i : -1 - (double)i;
}

/* Enough to build in parallel and by samples, and placed to defeat the surface area heuristic. */
static void awkward_sets_lose_no_sphere(void **state)
{
    (void)state;
    const size_t count = 70000;
    double (*places[])(size_t) = {evenly, all_alike, ever_wider};
    for (size_t kind = 0; kind < LENGTH(places); kind++) {
        lr_scene *scene = row_of_spheres(count, places[kind]);
        lr_probe *probe = lr_probe_create(scene, NULL);
        for (size_t i = 0; i < count; i += i < 30 ? 1 : 499) {
            lr_hit hit;
            lr_vec3 above = {places[kind](i), 2, 0};
            assert_true(lr_probe_hit(probe, above, (lr_vec3){0, -1, 0}, 0, INFINITY, &hit));
            expect_near(places[kind](hit.element), above.x, 0);
            expect_near(hit.distance, 1.75, 1e-5);
        }
        lr_release(probe);
        lr_release(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(spheres_match_brute_force),
                                       cmocka_unit_test(triangles_match_brute_force),
                                       cmocka_unit_test(awkward_sets_lose_no_sphere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
