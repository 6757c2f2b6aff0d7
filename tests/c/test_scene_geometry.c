#include "scene/bulk.h"
#include "scene_support.h"

static lr_error error;

/* Three faces of a unit cube that meet at the origin; one of them is split in two there. */
static const float corner_vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0};
static const uint32_t corner_indices[] = {0, 1, 4, 0, 4, 2, 0, 2, 3, 0, 3, 1};
static const lr_mesh_def cube_corner = {
    .vertex_count = 5, .triangle_count = 4, .vertices = corner_vertices, .indices = corner_indices};

static void spheres_are_packed_and_checked(void **state)
{
    (void)state;
    float centers[] = {1, 2, 3, 4, 5, 6}, radii[] = {-1, 0};
    lr_spheres_def def = lr_spheres_defaults();
    expect_refusal(lr_spheres_create(&def, &error), "centers must not be empty");
    def.count = 2;
    def.centers = centers;
    def.radii = radii;
    expect_refusal(lr_spheres_create(&def, &error), "radii[2] must not be 0");
    def.radius_stride = 0;
    lr_spheres *spheres = lr_spheres_create(&def, &error);
    lr_spheres *copy = lr_spheres_create(lr_spheres_definition(spheres), &error);
    assert_memory_equal(copy->def.centers, ((float[]){1, 2, 3, -1, 4, 5, 6, -1}), 32);
    assert_true(lr_key_equal(spheres->bulk.key, copy->bulk.key));
    lr_release(copy);
    def.colors = centers;
    copy = lr_spheres_create(&def, &error);
    assert_false(lr_key_equal(spheres->bulk.key, copy->bulk.key));
    lr_release(copy);
    lr_release(spheres);
    centers[4] = NAN;
    expect_refusal(lr_spheres_create(&def, &error), "centers[2] must be finite");
    def.count = LR_MAX_PRIMITIVES + 1;
    expect_refusal(lr_spheres_create(&def, &error), "too many centers");
}

static void bad_meshes_are_refused(void **state)
{
    (void)state;
    lr_mesh_def def = cube_corner;
    def.vertex_count = 4;
    expect_refusal(lr_mesh_create(&def, &error), "triangle 1 uses vertex 5, but there are only 4");
    def = cube_corner;
    def.uvs = corner_vertices;
    def.uv_count = 3;
    expect_refusal(lr_mesh_create(&def, &error), "one entry for each of the 5 vertices, got 3");
    def.uv_indices = corner_indices;
    expect_refusal(lr_mesh_create(&def, &error), "uses uv 5");
    def = cube_corner;
    def.triangle_materials = corner_indices;
    expect_refusal(lr_mesh_create(&def, &error), "uses material 1");
    def = cube_corner;
    def.colors = (float[15]){[7] = -1};
    expect_refusal(lr_mesh_create(&def, &error), "colors[3] must not be negative");
}

static lr_vec3 shading_normal(const lr_mesh *mesh, size_t corner)
{
    const uint32_t *indices =
        mesh->shading_normal_indices ? mesh->shading_normal_indices : mesh->def.indices;
    return vec3_normalize(vec3_from_floats(mesh->shading_normals + 3 * (size_t)indices[corner]));
}

static void smoothing_fills_in_only_the_missing_normals(void **state)
{
    (void)state;
    const double third = 1 / sqrt(3);
    lr_mesh_def def = cube_corner;
    lr_mesh *mesh = lr_mesh_create(&def, &error);
    assert_null(mesh->shading_normals);
    lr_transform stretch = lr_scale((lr_vec3){1, 1, 3});
    expect_near(lr_mesh_area(mesh, NULL), 2, 1e-12);
    expect_near(lr_mesh_area(mesh, &stretch), 4, 1e-12);
    lr_release(mesh);

    def.smooth = LR_ON;
    mesh = lr_mesh_create(&def, &error);
    expect_vec3(shading_normal(mesh, 0), third, third, third, 1e-6);
    lr_release(mesh);

    def.normals = (float[]){0, 0, 0, 0, 5, 0};
    def.normal_count = 2;
    def.normal_indices = (uint32_t[12]){1, [3] = LR_NO_INDEX};
    mesh = lr_mesh_create(&def, &error);
    expect_vec3(shading_normal(mesh, 0), 0, 1, 0, 0);
    expect_vec3(shading_normal(mesh, 3), third, third, third, 1e-6);
    expect_vec3(shading_normal(mesh, 6), third, third, third, 1e-6);
    lr_release(mesh);

    def.smooth = LR_OFF;
    mesh = lr_mesh_create(&def, &error);
    assert_null(mesh->shading_normals);
    lr_release(mesh);
}

enum { MAX_CORNERS = 20000 };

/* Any triangulation has the polygon's signed area; a right one has no triangle that faces back. */
static void expect_exact_cover(const float *vertices, size_t count, size_t start, bool reversed)
{
    static uint32_t corners[MAX_CORNERS], triangles[3 * MAX_CORNERS];
    for (size_t i = 0; i < count; i++)
        corners[i] = (uint32_t)((start + (reversed ? count - i : i)) % count);
    assert_true(lr_triangulate(vertices, corners, count, triangles, &error));
    lr_vec3 shoelace = {0};
    for (size_t i = 0; i < count; i++)
        shoelace =
            vec3_add(shoelace, vec3_cross(vec3_from_floats(vertices + 3 * i),
                                          vec3_from_floats(vertices + 3 * ((i + 1) % count))));
    double covered = 0;
    for (size_t i = 0; i < 3 * (count - 2); i += 3) {
        lr_vec3 p[3];
        for (size_t j = 0; j < 3; j++)
            p[j] = vec3_from_floats(vertices + 3 * (size_t)corners[triangles[i + j]]);
        covered += vec3_length(vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0])));
    }
    expect_near(covered, vec3_length(shoelace), 1e-5 * covered);
}

static void random_stars_are_covered_exactly(void **state)
{
    (void)state;
    static float vertices[3 * MAX_CORNERS];
    uint64_t seed = 6;
    for (int trial = 0; trial <= 500; trial++) {
        size_t count = trial == 500 ? MAX_CORNERS : (size_t)draw(&seed, 4, 60);
        lr_transform tilt = trial == 500 ? lr_identity() : draw_transform(&seed);
        for (size_t i = 0; i < count; i++) {
            double angle = 2 * LR_PI * (double)i / (double)count, radius = draw(&seed, 0.2, 2);
            lr_vec3 point = {radius * cos(angle), radius * sin(angle), 0};
            vec3_to_floats(lr_transform_point(&tilt, point), vertices + 3 * i);
        }
        expect_exact_cover(vertices, count, 0, trial % 2);
    }
}

static void skylines_with_repeated_and_collinear_points_are_covered_exactly(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int trial = 0; trial < 2000; trial++) {
        float vertices[3 * 40], *next = vertices;
        int columns = (int)draw(&seed, 1, 10);
        for (int x = 0; x < columns; x++) {
            double top = floor(draw(&seed, 1, 4));
            for (int side = 0; side < 2; side++, next += 3)
                vec3_to_floats((lr_vec3){x + side, 0, top}, next);
        }
        for (int x = columns; x >= 0; x--, next += 3)
            vec3_to_floats((lr_vec3){x, 0, 0}, next);
        expect_exact_cover(vertices, (size_t)(next - vertices) / 3, (size_t)trial, trial % 2);
    }
}

static void a_hole_reached_by_a_cut_stays_open(void **state)
{
    (void)state;
    const float frame[] = {0, 0, 0, 3, 0, 0, 3, 3, 0, 0, 3, 0, 0, 0, 0,
                           1, 1, 0, 1, 2, 0, 2, 2, 0, 2, 1, 0, 1, 1, 0};
    for (size_t start = 0; start < 20; start++)
        expect_exact_cover(frame, 10, start, start >= 10);
}

static void a_polygon_that_crosses_itself_still_uses_every_corner(void **state)
{
    (void)state;
    uint64_t seed = 8;
    for (int trial = 0; trial < 500; trial++) {
        float vertices[3 * 20];
        uint32_t corners[20], triangles[3 * 18], used = 0;
        for (size_t i = 0; i < LENGTH(vertices); i++) {
            vertices[i] = (float)floor(draw(&seed, 0, 4));
            corners[i / 3] = (uint32_t)(i / 3);
        }
        assert_true(lr_triangulate(vertices, corners, 20, triangles, &error));
        for (size_t i = 0; i < LENGTH(triangles); i++)
            used |= 1U << triangles[i];
        assert_int_equal(used, (1 << 20) - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres_are_packed_and_checked),
        cmocka_unit_test(bad_meshes_are_refused),
        cmocka_unit_test(smoothing_fills_in_only_the_missing_normals),
        cmocka_unit_test(random_stars_are_covered_exactly),
        cmocka_unit_test(skylines_with_repeated_and_collinear_points_are_covered_exactly),
        cmocka_unit_test(a_hole_reached_by_a_cut_stays_open),
        cmocka_unit_test(a_polygon_that_crosses_itself_still_uses_every_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
