#include "base/hash.h"
#include "image_support.h"

#include <math.h>

static lr_error error;

static void sizes_past_the_limits_are_refused_by_name(void **state)
{
    (void)state;
    assert_refused(lr_image_create(0, 1, &error), "width must be at least 1, got 0");
    assert_refused(lr_image_create(1, -3, &error), "height must be at least 1, got -3");
    assert_refused(lr_image_create(1, 32769, &error), "height 32769 is past the limit of 32768");
    assert_refused(lr_image_create(32768, 8193, &error), "limit of 268435456 pixels");
    assert_int_equal(error.status, LR_ERROR_LIMIT);
    assert_true(lr_image_check_size(32768, 8192, &error));
}

static void a_new_picture_is_opaque_black_until_set(void **state)
{
    (void)state;
    lr_image *image = lr_image_create(2, 2, &error);
    assert_true(lr_image_set(image, 0, 1, (float[]){1, -2, 3, 0.5F}, &error));
    assert_refused(lr_image_set(image, 2, 0, (float[]){1, 1, 1, 1}, &error), "outside the 2x2");
    assert_refused(lr_image_set(image, 0, -1, (float[]){1, 1, 1, 1}, &error), "outside");
    assert_refused(lr_image_set(image, 0, 0, (float[]){1, 1, NAN, 1}, &error), "finite");
    const float expected[] = {0, 0, 0, 1, 0, 0, 0, 1, 1, -2, 3, 0.5F, 0, 0, 0, 1};
    assert_memory_equal(lr_image_pixels(image), expected, sizeof expected);
    assert_null(lr_image_pass(image, LR_PASS_DEPTH));
    assert_null(lr_image_pass(image, LR_PASS_COLOR));
    lr_release(image);
}

static void compare_measures_colours_and_not_alpha(void **state)
{
    (void)state;
    lr_image *a = lr_image_create(2, 1, &error), *b = lr_image_create(2, 1, &error);
    lr_image_set(b, 1, 0, (float[]){1, -2, 7, 0}, &error);
    lr_difference difference;
    assert_true(lr_image_compare(a, b, &difference, &error));
    assert_true(difference.rmse == 3); /* the root of (1 + 4 + 49) / 6 */
    assert_true(difference.max == 7);

    b->pixels[0] = NAN;
    assert_true(lr_image_compare(a, b, &difference, &error));
    assert_true(isnan(difference.rmse) && isnan(difference.max));
    lr_release(a);
    lr_release(b);
}

static void compare_refuses_images_of_different_shapes(void **state)
{
    (void)state;
    lr_image *wide = lr_image_create(2, 1, &error), *tall = lr_image_create(1, 2, &error);
    lr_image *depth = lr_image_allocate(2, 1, LR_PASS_DEPTH, &error);
    lr_difference difference;
    assert_refused(lr_image_compare(wide, tall, &difference, &error), "2x1 and 1x2");
    assert_refused(lr_image_compare(wide, depth, &difference, &error), "color and depth");
    lr_release(wide);
    lr_release(tall);
    lr_release(depth);
}

static lr_image *visualize_row(lr_pass content, int width, const float *values)
{
    lr_image *pass = lr_image_allocate(width, 1, content, &error);
    memcpy(pass->pixels, values, lr_image_value_count(pass) * sizeof *values);
    lr_image *picture = lr_image_visualize(pass, &error);
    lr_release(pass);
    assert_int_equal(picture->info.content, LR_PASS_COLOR);
    return picture;
}

static void depth_is_shown_brighter_when_nearer_despite_a_horizon(void **state)
{
    (void)state;
    lr_image *picture = visualize_row(LR_PASS_DEPTH, 5, (float[]){2, 4, 1e6F, 0, INFINITY});
    const float *rgba = picture->pixels;
    assert_true(rgba[0] == 1);
    assert_true(rgba[4] > 0.2F && rgba[4] < 0.5F);
    assert_true(rgba[8] > 0 && rgba[8] < 0.1F);
    assert_true(rgba[12] == 0 && rgba[16] == 0);
    lr_release(picture);

    picture = visualize_row(LR_PASS_DEPTH, 2, (float[]){3, 3});
    assert_true(picture->pixels[0] == 1);
    lr_release(picture);
}

static void normals_and_ids_are_shown_as_colours_on_black(void **state)
{
    (void)state;
    lr_image *picture = visualize_row(LR_PASS_NORMAL, 2, (float[]){0, -1, 0, 0, 0, 0});
    assert_memory_equal(picture->pixels, ((float[]){0.5F, 0, 0.5F, 1, 0, 0, 0, 1}), 32);
    lr_release(picture);

    picture = visualize_row(LR_PASS_ID, 4, (float[]){0, 70000, 70001, 70000});
    assert_memory_equal(picture->pixels, ((float[]){0, 0, 0, 1}), 16);
    assert_memory_not_equal(picture->pixels + 4, picture->pixels + 8, 16);
    assert_memory_equal(picture->pixels + 4, picture->pixels + 12, 16);
    lr_release(picture);
}

static void freezing_gives_one_bitmap_for_each_state(void **state)
{
    (void)state;
    lr_image *image = lr_image_create(1, 1, &error);
    lr_bitmap *before = lr_image_freeze(image, &error), *again = lr_image_freeze(image, &error);
    assert_ptr_equal(before, again);
    lr_image_set(image, 0, 0, (float[]){0.25F, -1, 2, 0.5F}, &error);
    lr_bitmap *after = lr_image_freeze(image, &error);
    lr_release(image);
    assert_memory_equal(before->texels, ((float[]){0, 0, 0, 1}), 16);
    assert_memory_equal(after->texels, ((float[]){0.5F, 0, 4, 0.5F}), 16);
    assert_false(lr_key_equal(before->key, after->key));
    lr_release(before);
    lr_release(again);
    lr_release(after);
}

static void a_bitmap_mends_floats_that_are_no_light(void **state)
{
    (void)state;
    lr_image *image = lr_image_create(2, 1, &error);
    memcpy(image->pixels, (float[]){NAN, INFINITY, -INFINITY, 7, 500, 0, 0, NAN}, 32);
    lr_bitmap *bitmap = lr_image_freeze(image, &error);
    assert_memory_equal(bitmap->texels, ((float[]){0, 500, 0, 1, 500, 0, 0, 0}), 32);
    lr_release(bitmap);
    lr_release(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_past_the_limits_are_refused_by_name),
        cmocka_unit_test(a_new_picture_is_opaque_black_until_set),
        cmocka_unit_test(compare_measures_colours_and_not_alpha),
        cmocka_unit_test(compare_refuses_images_of_different_shapes),
        cmocka_unit_test(depth_is_shown_brighter_when_nearer_despite_a_horizon),
        cmocka_unit_test(normals_and_ids_are_shown_as_colours_on_black),
        cmocka_unit_test(freezing_gives_one_bitmap_for_each_state),
        cmocka_unit_test(a_bitmap_mends_floats_that_are_no_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
