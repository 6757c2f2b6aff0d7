#include "image_support.h"

#include <float.h>
#include <math.h>

static lr_error error;

static int display_byte(float value, const lr_save_options *options)
{
    lr_image *image = lr_image_create(1, 1, &error);
    image->pixels[0] = value;
    unsigned char rgba[4];
    assert_true(lr_image_to_rgba8(image, options, rgba, &error));
    lr_release(image);
    return rgba[0];
}

static int reference_byte(double value, lr_transfer transfer)
{
    if (transfer == LR_TRANSFER_GAMMA2)
        value = sqrt(value);
    else if (transfer == LR_TRANSFER_SRGB)
        value = value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055;
    return (int)floor(255 * fmin(value, 1) + 0.5);
}

static void the_srgb_curve_has_its_published_values(void **state)
{
    (void)state;
    assert_true(lr_srgb_to_linear(0) == 0 && lr_srgb_to_linear(1) == 1);
    assert_true(lr_linear_to_srgb(0) == 0 && lr_linear_to_srgb(1) == 1);
    assert_true(fabs(lr_srgb_to_linear(0.5) - 0.21404114) < 1e-8);
    assert_true(fabs(lr_srgb_to_linear(10 / 255.0) - 0.00303527) < 1e-8);
    assert_true(fabs(lr_linear_to_srgb(0.18) - 0.46135613) < 1e-8);
}

static void every_code_survives_decoding_and_rounding_noise(void **state)
{
    (void)state;
    for (int code = 0; code < 256; code++) {
        for (int noise = -1; noise <= 1; noise++) {
            double linear = lr_srgb_to_linear(code / 255.0) * (1 + noise * 1e-3);
            assert_int_equal(display_byte((float)linear, NULL), code);
        }
    }
}

static void bytes_are_the_nearest_code_under_every_curve(void **state)
{
    (void)state;
    lr_image *image = lr_image_create(300, 200, &error);
    uint64_t seed = 1;
    for (size_t i = 0; i < lr_image_value_count(image); i++) {
        float fraction = next_fraction(&seed);
        if (i % 4 != 3)
            image->pixels[i] = i % 4 ? 1.1F * fraction : exp2f(1 - 24 * fraction);
    }
    unsigned char *rgba = lr_alloc_raw(lr_image_value_count(image), 1, &error);
    lr_save_options options = lr_save_defaults();
    for (options.transfer = 0; options.transfer <= LR_TRANSFER_LINEAR; options.transfer++) {
        assert_true(lr_image_to_rgba8(image, &options, rgba, &error));
        for (size_t i = 0; i < lr_image_value_count(image); i++)
            assert_int_equal(rgba[i], reference_byte(image->pixels[i], options.transfer));
    }
    free(rgba);
    lr_release(image);
}

static void the_floats_around_each_boundary_round_apart(void **state)
{
    (void)state;
    for (int code = 0; code < 255; code++) {
        float boundary = (float)lr_srgb_to_linear((code + 0.5) / 255);
        assert_int_equal(display_byte(nextafterf(boundary, 0), NULL), code);
        assert_int_equal(display_byte(nextafterf(boundary, 1), NULL), code + 1);
    }
}

static void exposure_comes_before_tone_mapping(void **state)
{
    (void)state;
    lr_save_options options = lr_save_defaults();
    options.transfer = LR_TRANSFER_LINEAR;
    options.exposure = 2;
    assert_int_equal(display_byte(0.1F, &options), 102);
    options.tonemap = LR_TONEMAP_REINHARD;
    assert_int_equal(display_byte(1, &options), 204); /* 4 / 5 */
    options.tonemap = LR_TONEMAP_ACES;
    assert_int_equal(display_byte(0.25F, &options), 205); /* 2.54 / 3.16 */
}

static void extreme_values_are_black_or_white_under_every_tone_map(void **state)
{
    (void)state;
    lr_save_options options = lr_save_defaults();
    for (options.tonemap = 0; options.tonemap <= LR_TONEMAP_REINHARD; options.tonemap++) {
        assert_int_equal(display_byte(NAN, &options), 0);
        assert_int_equal(display_byte(-5, &options), 0);
        assert_int_equal(display_byte(FLT_TRUE_MIN, &options), 0);
        assert_int_equal(display_byte(FLT_MAX, &options), 255);
        assert_int_equal(display_byte(INFINITY, &options), 255);
    }
}

static void alpha_comes_out_straight(void **state)
{
    (void)state;
    lr_image *image = lr_image_create(2, 1, &error);
    lr_image_set(image, 0, 0, (float[]){0.25F, 0.125F, 0, 0.25F}, &error);
    lr_image_set(image, 1, 0, (float[]){0, 0, 0, 0}, &error);
    unsigned char rgba[8];
    assert_true(lr_image_to_rgba8(image, NULL, rgba, &error));
    assert_memory_equal(rgba, ((unsigned char[]){255, 188, 0, 64, 0, 0, 0, 0}), 8);
    lr_release(image);
}

static void bad_options_and_passes_are_refused(void **state)
{
    (void)state;
    lr_image *pass = lr_image_allocate(1, 1, LR_PASS_DEPTH, &error);
    unsigned char rgba[4];
    assert_refused(lr_image_to_rgba8(pass, NULL, rgba, &error), ":visualize()");
    lr_save_options options = lr_save_defaults();
    options.quality = 0;
    assert_refused(lr_image_to_rgba8(pass, &options, rgba, &error), "quality");
    options.exposure = NAN;
    assert_refused(lr_image_to_rgba8(pass, &options, rgba, &error), "exposure");
    lr_release(pass);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_srgb_curve_has_its_published_values),
        cmocka_unit_test(every_code_survives_decoding_and_rounding_noise),
        cmocka_unit_test(bytes_are_the_nearest_code_under_every_curve),
        cmocka_unit_test(the_floats_around_each_boundary_round_apart),
        cmocka_unit_test(exposure_comes_before_tone_mapping),
        cmocka_unit_test(extreme_values_are_black_or_white_under_every_tone_map),
        cmocka_unit_test(alpha_comes_out_straight),
        cmocka_unit_test(bad_options_and_passes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
