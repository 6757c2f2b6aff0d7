#include "render_support.h"

isa_list usable_isas(void)
{
    static const char *const all[] = {"baseline", "avx2", "avx512"};
    isa_list usable = {0};
    size_t count = 0;
    for (size_t i = 0; i < LENGTH(all); i++) {
        lr_render_options options = lr_render_defaults();
        options.isa = all[i];
        if (lr_render_resolve(&options, NULL))
            usable.names[count++] = all[i];
    }
    return usable;
}

void make_field(ball field[FIELD_SIZE])
{
    const lr_vec3 clear = {1, 1, 1};
    const ball large[] = {{{0, -1000, 0}, 1000, LR_LAMBERTIAN, {0.5, 0.5, 0.5}, 0},
                          {{0, 1, 0}, 1, LR_DIELECTRIC, clear, 1.5},
                          {{0, 1, 0}, 0.7, LR_DIELECTRIC, clear, 1 / 1.5},
                          {{0, 1, -2.2}, 1, LR_DIELECTRIC, clear, 1.5},
                          {{0, 1, -2.2}, -0.8, LR_DIELECTRIC, clear, 1.5},
                          {{0, 1, 2.2}, 1, LR_METAL, {0.7, 0.6, 0.5}, 0}};
    memcpy(field, large, sizeof large);
    uint64_t seed = 7;
    for (size_t i = LENGTH(large); i < FIELD_SIZE; i++) {
        size_t row = i / 8;
        lr_vec3 center = {(double)row + draw(&seed, 1.4, 1.8), 0.3, (double)(i % 8) - 3.5};
        lr_vec3 color = draw_vec3(&seed, 0.1, 0.9);
        field[i] = (ball){center, 0.3, i % 3 ? LR_LAMBERTIAN : LR_METAL, color, draw(&seed, 0, 1)};
    }
}

void add_object(lr_scene *scene, lr_object_def def)
{
    lr_object *object = new_object(def);
    assert_true(lr_scene_add(scene, object, NULL));
    lr_release(object);
}

lr_scene *scene_of(const ball *balls, size_t count, double scale)
{
    lr_scene *scene = lr_scene_create(NULL, NULL);
    for (const ball *next = balls; next < balls + count; next++) {
        lr_material_def look = lr_material_defaults(next->kind);
        look.color.value = next->color;
        *(next->kind == LR_METAL ? &look.fuzz.value : &look.ior.value) =
            vec3_splat(next->parameter);
        lr_object_def def = lr_object_defaults(LR_SPHERE);
        def.sphere.center = vec3_scale(next->center, scale);
        def.sphere.radius = next->radius * scale;
        def.material = lr_material_create(&look, NULL);
        assert_non_null(def.material);
        add_object(scene, def);
        lr_release(def.material);
    }
    return scene;
}

lr_camera field_camera(double scale)
{
    lr_camera camera = lr_camera_defaults();
    camera.lookfrom = vec3_scale((lr_vec3){13, 2, 3}, scale);
    camera.lookat = vec3_splat(0);
    camera.vfov = 20;
    camera.defocus_angle = 0.6;
    camera.focus_dist = 10 * scale;
    return camera;
}

lr_image *render(const lr_scene *scene, const lr_camera *camera, const lr_render_options *options)
{
    lr_error error;
    lr_image *image = lr_render(scene, camera, options, &error);
    if (!image)
        fail_msg("%s", error.message);
    return image;
}

bool same_pixels(const lr_image *a, const lr_image *b)
{
    const lr_image_info *info = lr_image_describe(a);
    size_t size = sizeof(float) * (size_t)(info->width * info->height * info->channels);
    return lr_key_equal(lr_key_of_bytes(lr_image_pixels(a), size),
                        lr_key_of_bytes(lr_image_pixels(b), size));
}

double block_mean(const lr_image *image, int left, int top, int width, int height)
{
    double sum = 0;
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            for (int channel = 0; channel < 3; channel++)
                sum +=
                    lr_image_pixels(image)[4 * (y * lr_image_describe(image)->width + x) + channel];
    return sum / (3.0 * width * height);
}
