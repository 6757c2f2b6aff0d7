/* The table by which an image background is sampled. */
#include "image/image.h"
#include "render_support.h"
#include "world/world.h"

/* Gives a reference to the table's owner. */
static void *density_of(const lr_scene *scene)
{
    lr_camera camera = lr_camera_defaults();
    lr_shot *shot = lr_shot_create(scene, &camera, NULL);
    lr_world *world = lr_world_build(shot, 4, (lr_effort){.threads = 1}, NULL);
    assert_non_null(world);
    void *owner = lr_retain(world->sky_density.owner);
    lr_world_free(world);
    lr_release(shot);
    return owner;
}

static void is_built_once_for_each_state_of_the_image(void **state)
{
    (void)state;
    lr_scene_def def = lr_scene_defaults();
    def.background = lr_background_defaults(LR_BACKGROUND_IMAGE);
    lr_image *image = def.background.source.image = lr_image_allocate(8, 4, LR_PASS_COLOR, NULL);
    lr_scene *scene = lr_scene_create(&def, NULL);
    void *first = density_of(scene);
    def.background.rotation = 30;
    assert_true(lr_scene_update(scene, &def, NULL));
    void *turned = density_of(scene);
    assert_true(lr_image_set(image, 1, 1, (const float[]){1, 1, 1, 1}, NULL));
    void *edited = density_of(scene);
    assert_non_null(first);
    assert_ptr_equal(first, turned);
    assert_ptr_not_equal(first, edited);
    void *handles[] = {first, turned, edited, scene, image};
    for (size_t i = 0; i < LENGTH(handles); i++)
        lr_release(handles[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(is_built_once_for_each_state_of_the_image)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
