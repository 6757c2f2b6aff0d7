/* PPM, PFM and npy files as other programs write them, typed out byte by byte. */
#include "image_support.h"
#include "io/codec.h"

#include <stdio.h>

static lr_error error;

#define DECODE(literal)                                                                            \
    lr_image_decode((const unsigned char *)(literal), sizeof(literal) - 1, &error)
#define assert_texels(literal, type, ...)                                                          \
    check_texels(literal, sizeof(literal) - 1, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
#define assert_values(image, content, ...)                                                         \
    check_values(image, content, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))

static void check_texels(const char *file, size_t file_size, const void *texels, size_t size)
{
    lr_bitmap *bitmap = lr_bitmap_decode(file, file_size, &error);
    assert_non_null(bitmap);
    assert_int_equal(bitmap->width * bitmap->height * lr_texel_size(bitmap->format), size);
    assert_memory_equal(bitmap->texels, texels, size);
    lr_release(bitmap);
}

static void check_values(lr_image *image, lr_pass content, const float *values, size_t size)
{
    assert_non_null(image);
    assert_int_equal(image->info.content, content);
    assert_int_equal(lr_image_value_count(image) * sizeof(float), size);
    assert_memory_equal(image->pixels, values, size);
    lr_release(image);
}

static void the_books_text_ppm_is_read(void **state)
{
    (void)state;
    assert_texels("P3\n2 1\n255\n1 2 3\n255 0 9\n", uint8_t, 1, 2, 3, 255, 255, 0, 9, 255);
    assert_texels("P3\r\n# made by 3 4\r\n1\t1 #\r\n255\r\n1 2 3", uint8_t, 1, 2, 3, 255);
    assert_texels("P2 1 1 255 7", uint8_t, 7, 7, 7, 255);
}

static void binary_ppm_data_may_look_like_spaces(void **state)
{
    (void)state;
    assert_texels("P6 1 1 255\n\n #", uint8_t, '\n', ' ', '#', 255);
    assert_texels("P6\r\n1 1\r\n255\r\nabc", uint8_t, 'a', 'b', 'c', 255);
    assert_texels("P6 1 1 255\r\nab", uint8_t, '\n', 'a', 'b', 255);
}

static void other_ranges_become_16_bits(void **state)
{
    (void)state;
    assert_texels("P6 1 1 65535\n\x01\x02\xff\0\0\x03", uint16_t, 0x0102, 0xff00, 3, 65535);
    assert_texels("P3 1 1 15 0 5 15", uint16_t, 0, 21845, 65535, 65535);
    lr_image *image = DECODE("P5 1 1 65535\n\x80\0");
    assert_float_equal(image->pixels[0], 0.2140482, 1e-7);
    lr_release(image);
}

static void bad_ppm_files_say_what_is_wrong(void **state)
{
    (void)state;
    assert_refused(DECODE("P3 1 1 255 1 2 256"), "256 is above the header's maximum of 255");
    assert_refused(DECODE("P3 1 1 255 1 -2147483648 3"), "not a whole number");
    assert_refused(DECODE("P3 1 1 255 100 200"), "truncated");
    assert_refused(DECODE("P3 1 1 0 0 0 0"), "maximum value");
    assert_refused(DECODE("P6 99999999999999999999999 1 255 abc"), "past the limit");
    assert_refused(DECODE("P3 16000 16000 255 1"), "truncated");
}

static void pfm_rows_run_from_the_bottom_in_either_byte_order(void **state)
{
    (void)state;
    assert_values(DECODE("Pf\n1 2\n-1.000000\n\0\0\x80\x3f\0\0\0\xc0"), LR_PASS_DEPTH, -2, 1);
    assert_values(DECODE("PF\n1 1\n1e0\n\x3f\x80\0\0\x40\0\0\0\0\0\0\0"), LR_PASS_COLOR, 1, 2, 0,
                  1);
    assert_refused(DECODE("Pf\n1 1\n0.0e1\nabcd"), "scale");
    assert_refused(DECODE("PF\n16000 16000\n-1\n"), "truncated");
}

static lr_image *decode_array(const char *type, const char *order, const char *shape,
                              const void *items, size_t size)
{
    unsigned char file[256] = LR_NPY_MAGIC "\001";
    file[8] = (unsigned char)snprintf((char *)file + 10, 120,
                                      "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", type,
                                      order, shape);
    memcpy(file + 10 + file[8], items, size);
    return lr_image_decode(file, 10 + file[8] + size, &error);
}

static void arrays_are_read_in_any_type_and_order(void **state)
{
    (void)state;
    assert_values(decode_array("<f8", "False", "(1, 1, 3)", (double[]){1, -2, 0.1}, 24),
                  LR_PASS_COLOR, 1, -2, 0.1F, 1);
    assert_values(decode_array("<f4", "True", "(2, 3)", (float[]){1, 4, 2, 5, 3, 6}, 24),
                  LR_PASS_DEPTH, 1, 2, 3, 4, 5, 6);
    assert_values(decode_array(">i2", "False", "(2, 1, 1)", "\xff\xfe\x01\0", 4), LR_PASS_ID, -2,
                  256);
    assert_values(decode_array("<i8", "False", "(1, 2)", (int64_t[]){-1, LR_MAX_ID}, 16),
                  LR_PASS_ID, -1, LR_MAX_ID);
    assert_values(decode_array("|u1", "False", "(1, 1)", "\xff", 1), LR_PASS_ID, 255);
}

static void arrays_that_are_no_images_are_refused(void **state)
{
    (void)state;
    assert_refused(decode_array("|O", "False", "(1, 1)", "abcd", 4), "type");
    assert_refused(decode_array("<f4", "False", "(1,)", "abcd", 4), "shape");
    assert_refused(decode_array("<f4", "False", "(1, 1, 2)", "abcdefgh", 8), "shape");
    assert_refused(decode_array("<f4", "False", "(1, 1, 1, 1)", "abcd", 4), "shape");
    assert_refused(decode_array("<f4", "False", "(99999, 1)", "abcd", 4), "past the limit");
    assert_refused(decode_array("<f4", "False", "(9999, 9999)", "abcd", 4), "truncated");
    assert_refused(decode_array("<i4", "False", "(1, 1)", "abcd", 4), "past the limit");
    assert_refused(decode_array("|u1", "False", "(1, 1, 3)", "abc", 3), "linear floats");
}

static void ids_are_saved_as_integers_unless_that_would_change_them(void **state)
{
    (void)state;
    lr_image *ids = lr_image_allocate(1, 1, LR_PASS_ID, &error);
    ids->pixels[0] = 70001;
    assert_values(through_format(ids, "npy"), LR_PASS_ID, 70001);
    ids->pixels[0] = 0.5F;
    assert_values(through_format(ids, "npy"), LR_PASS_DEPTH, 0.5F);
    lr_release(ids);
}

/* These files are also where the fuzzers start from. */
static void one_picture_is_the_same_in_all_three_formats(void **state)
{
    (void)state;
    const char *paths[] = {"tests/data/primaries.ppm", "tests/data/primaries.pfm",
                           "tests/data/primaries.npy"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        assert_values(lr_image_load(paths[i], &error), LR_PASS_COLOR, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0,
                      1, 1, 1, 1, 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_books_text_ppm_is_read),
        cmocka_unit_test(binary_ppm_data_may_look_like_spaces),
        cmocka_unit_test(other_ranges_become_16_bits),
        cmocka_unit_test(bad_ppm_files_say_what_is_wrong),
        cmocka_unit_test(pfm_rows_run_from_the_bottom_in_either_byte_order),
        cmocka_unit_test(arrays_are_read_in_any_type_and_order),
        cmocka_unit_test(arrays_that_are_no_images_are_refused),
        cmocka_unit_test(ids_are_saved_as_integers_unless_that_would_change_them),
        cmocka_unit_test(one_picture_is_the_same_in_all_three_formats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
