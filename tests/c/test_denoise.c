#include "image_support.h"
#include "io/denoise.h"

#include <float.h>
#include <pthread.h>

static lr_error error;

/* A wall with a dark and a bright half, in light well above 1. */
static lr_image *wall(int width, int height, float noise)
{
    lr_image *picture = lr_image_create(width, height, &error);
    lr_image *albedo = lr_image_add_pass(picture, LR_PASS_ALBEDO, &error);
    lr_image *normal = lr_image_add_pass(picture, LR_PASS_NORMAL, &error);
    uint64_t seed = 1;
    for (size_t i = 0; i < lr_image_pixel_count(picture); i++) {
        float shade = (int)i % width < width / 2 ? 0.2F : 0.8F;
        float light = 5 * (1 + noise * (2 * next_fraction(&seed) - 1));
        for (int c = 0; c < 3; c++) {
            albedo->pixels[3 * i + c] = shade;
            picture->pixels[4 * i + c] = shade * light;
        }
        normal->pixels[3 * i + 2] = 1;
    }
    return picture;
}

static bool denoise(lr_denoiser *denoiser, lr_image *picture, const atomic_bool *cancel,
                    lr_error *failure)
{
    return lr_denoise_in_place(denoiser, picture, (lr_effort){1, cancel}, failure);
}

static lr_denoiser *denoiser_or_skip(void)
{
    if (!lr_has_denoise())
        skip();
    lr_denoiser *denoiser = lr_denoiser_create(&error);
    assert_non_null(denoiser);
    return denoiser;
}

static void a_build_without_the_library_says_how_to_get_it(void **state)
{
    (void)state;
    lr_denoiser *denoiser = lr_denoiser_create(&error);
    assert_int_equal(denoiser != NULL, lr_has_denoise());
    if (!denoiser)
        assert_refused(lr_denoiser_create(&error), "make setup");
    lr_release(denoiser);
}

static void noise_falls_and_bright_values_stay_as_sizes_change(void **state)
{
    (void)state;
    lr_denoiser *denoiser = denoiser_or_skip();
    for (int width = 47; width > 20; width -= 15) {
        lr_image *truth = wall(width, 33, 0), *picture = wall(width, 33, 0.8F);
        lr_difference before, after;
        lr_image_compare(picture, truth, &before, &error);
        assert_true(denoise(denoiser, picture, NULL, &error));
        lr_image_compare(picture, truth, &after, &error);
        assert_true(after.rmse < before.rmse / 4);
        assert_true(picture->info.denoised);
        lr_release(truth);
        lr_release(picture);
    }
    lr_release(denoiser);
}

static void solid_and_empty_pixels_and_the_floating_point_mode_stay(void **state)
{
    (void)state;
    lr_denoiser *denoiser = denoiser_or_skip();
    lr_image *picture = wall(8, 1, 0.5F);
    lr_image_set(picture, 0, 0, (float[]){0, 0, 0, 0}, &error);
    lr_image_set(picture, 1, 0, (float[]){0, 0, 0, 0}, &error);
    picture->pixels[11] = 0.25F;
    assert_true(denoise(denoiser, picture, NULL, &error));
    assert_memory_equal(picture->pixels, ((float[]){0, 0, 0, 0}), 16);
    assert_true(picture->pixels[19] == 1 && picture->pixels[31] == 1);
    volatile float smallest_normal = FLT_MIN;
    assert_true(smallest_normal / 2 > 0);
    lr_release(picture);
    lr_release(denoiser);
}

static void cancelling_leaves_the_picture_and_a_working_denoiser(void **state)
{
    (void)state;
    lr_denoiser *denoiser = denoiser_or_skip();
    lr_image *picture = wall(16, 16, 0.5F), *original = wall(16, 16, 0.5F);
    atomic_bool cancel = true;
    assert_false(denoise(denoiser, picture, &cancel, &error));
    assert_int_equal(error.status, LR_ERROR_CANCELLED);
    assert_same_image(picture, original);
    assert_false(picture->info.denoised);
    cancel = false;
    assert_true(denoise(denoiser, picture, &cancel, &error));
    assert_refused(denoise(denoiser, picture->passes[LR_PASS_ALBEDO], NULL, &error), "albedo pass");
    lr_release(picture);
    lr_release(original);
    lr_release(denoiser);
}

typedef struct {
    lr_denoiser *denoiser;
    lr_image *picture;
} task;

static void *run_task(void *user)
{
    task *mine = user;
    denoise(mine->denoiser, mine->picture, NULL, NULL);
    return NULL;
}

static void threads_may_share_a_denoiser(void **state)
{
    (void)state;
    lr_denoiser *denoiser = denoiser_or_skip();
    task first = {denoiser, wall(24, 16, 0.5F)}, second = {denoiser, wall(24, 16, 0.5F)};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run_task, &first), 0);
    run_task(&second);
    pthread_join(thread, NULL);
    assert_true(first.picture->info.denoised && second.picture->info.denoised);
    assert_same_image(first.picture, second.picture);
    lr_release(first.picture);
    lr_release(second.picture);
    lr_release(denoiser);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_without_the_library_says_how_to_get_it),
        cmocka_unit_test(noise_falls_and_bright_values_stay_as_sizes_change),
        cmocka_unit_test(solid_and_empty_pixels_and_the_floating_point_mode_stay),
        cmocka_unit_test(cancelling_leaves_the_picture_and_a_working_denoiser),
        cmocka_unit_test(threads_may_share_a_denoiser),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
