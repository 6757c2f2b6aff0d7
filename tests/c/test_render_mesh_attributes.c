/* What only model files and the C API can give a mesh: second uvs, tangents and alphas. */
#include "render_support.h"

enum { SIDE = 4 };

static const float CORNERS[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
static const float UVS[] = {0, 0, 1, 0, 1, 1, 0, 1};
static const float TURNED_UVS[] = {0, 1, 0, 0, 1, 0, 1, 1}; /* u runs along y, and v along -x */
static const uint32_t FACES[] = {0, 1, 2, 0, 2, 3};

static lr_mesh_def square(void)
{
    return (lr_mesh_def){.vertex_count = 4,
                         .triangle_count = 2,
                         .uv_count = 4,
                         .vertices = CORNERS,
                         .indices = FACES,
                         .uvs = UVS};
}

/* An image of one row. */
static lr_texture *strip(const float (*texels)[4], int count, int uv_set)
{
    lr_error error;
    lr_texture_def def = lr_texture_defaults(LR_TEXTURE_IMAGE);
    def.image.source.image = lr_image_create(count, 1, &error);
    for (int x = 0; x < count; x++)
        assert_true(lr_image_set(def.image.source.image, x, 0, texels[x], &error));
    def.image.wrap = LR_WRAP_CLAMP;
    def.image.uv_set = uv_set;
    lr_texture *texture = lr_texture_create(&def, &error);
    lr_release(def.image.source.image);
    return texture;
}

static lr_image *picture_of(lr_mesh_def mesh, lr_material_def look, const lr_transform *transform,
                            lr_mode mode)
{
    lr_error error;
    lr_object_def def = lr_object_defaults(LR_MESH);
    def.mesh = lr_mesh_create(&mesh, &error);
    def.material = lr_material_create(&look, &error);
    def.transform = transform;
    lr_scene_def dark = lr_scene_defaults();
    dark.background.bottom = dark.background.top = vec3_splat(0);
    lr_scene *scene = lr_scene_create(&dark, &error);
    add_object(scene, def);
    lr_camera camera = lr_camera_defaults();
    camera.lookfrom = (lr_vec3){0, 0, 1};
    camera.projection = LR_ORTHOGRAPHIC;
    camera.view_height = 2;
    lr_render_options options = lr_render_defaults();
    options.width = options.height = SIDE;
    options.samples = 256;
    options.mode = mode;
    lr_image *image = render(scene, &camera, &options);
    lr_release(scene);
    lr_release(def.material);
    lr_release(def.mesh);
    return image;
}

static void textures_choose_their_uvs(void **state)
{
    (void)state;
    lr_mesh_def mesh = square();
    for (int has_second = 0; has_second < 2; has_second++) {
        mesh.uvs2 = has_second ? TURNED_UVS : NULL;
        lr_material_def look = lr_material_defaults(LR_EMISSIVE);
        look.color.texture = strip((const float[][4]){{0, 0, 0, 1}, {1, 1, 1, 1}}, 2, 1);
        lr_image *image = picture_of(mesh, look, NULL, LR_MODE_PATH);
        expect_near(block_mean(image, 0, 0, 1, 1), has_second, 1e-6);
        expect_near(block_mean(image, SIDE - 1, SIDE - 1, 1, 1), !has_second, 1e-6);
        lr_release(image);
        lr_release(look.color.texture);
    }
}

/* The normal that a map of (0.36, 0.48, 0.8) gives. */
static lr_vec3 mapped_normal(lr_mesh_def mesh, int uv_set, const lr_transform *transform)
{
    lr_material_def look = lr_material_defaults(LR_LAMBERTIAN);
    look.normal_map = strip((const float[][4]){{0.68F, 0.74F, 0.9F, 1}}, 1, uv_set);
    lr_image *image = picture_of(mesh, look, transform, LR_MODE_NORMALS);
    lr_vec3 normal =
        vec3_sub(vec3_scale(vec3_from_floats(lr_image_pixels(image)), 2), vec3_splat(1));
    lr_release(image);
    lr_release(look.normal_map);
    return normal;
}

static void normal_maps_follow_tangents(void **state)
{
    (void)state;
    static const float along_y[] = {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
    static const float mirrored[] = {0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1};
    static const float none[16] = {0};
    lr_transform flip = lr_scale((lr_vec3){-1, 1, 1});
    lr_mesh_def mesh = square();
    mesh.uvs2 = TURNED_UVS;
    expect_vec3(mapped_normal(mesh, 0, NULL), 0.36, 0.48, 0.8, 1e-5);
    expect_vec3(mapped_normal(mesh, 1, NULL), -0.48, 0.36, 0.8, 1e-5);
    mesh.tangents = none;
    expect_vec3(mapped_normal(mesh, 0, NULL), 0.36, 0.48, 0.8, 1e-5);
    mesh.tangents = along_y;
    expect_vec3(mapped_normal(mesh, 0, NULL), -0.48, 0.36, 0.8, 1e-5);
    expect_vec3(mapped_normal(mesh, 0, &flip), 0.48, 0.36, 0.8, 1e-5);
    mesh.tangents = mirrored;
    expect_vec3(mapped_normal(mesh, 0, NULL), 0.48, 0.36, 0.8, 1e-5);
}

static void alphas_multiply_opacity_before_the_cutoff(void **state)
{
    (void)state;
    lr_mesh_def mesh = square();
    mesh.alphas = (const float[]){0, 1, 1, 0};
    lr_material_def look = lr_material_defaults(LR_EMISSIVE);
    look.opacity.value = vec3_splat(0.8);
    for (int cut = 0; cut < 2; cut++) {
        look.opacity_cutoff = cut ? 0.6 : 0;
        lr_image *image = picture_of(mesh, look, NULL, LR_MODE_PATH);
        for (int x = 0; x < SIDE; x++)
            expect_near(block_mean(image, x, 0, 1, SIDE), cut ? x == 3 : 0.8 * (x + 0.5) / SIDE,
                        0.03);
        lr_release(image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_choose_their_uvs),
        cmocka_unit_test(normal_maps_follow_tangents),
        cmocka_unit_test(alphas_multiply_opacity_before_the_cutoff),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
