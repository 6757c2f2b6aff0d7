/* What holds for every format. tests/lua/formats_spec.lua has other programs read and write them.
 */
#include "image_support.h"
#include "io/codec.h"

#include <math.h>
#include <unistd.h>

static lr_error error;

static const char *const formats[] = {"png", "jpg", "bmp", "tga",  "ppm",
                                      "hdr", "pfm", "npy", "film", "exr"};
#define FORMAT_COUNT (sizeof formats / sizeof *formats - !lr_has_exr())

static lr_difference difference_after(const lr_image *image, const char *format)
{
    lr_image *loaded = through_format(image, format);
    lr_difference difference;
    assert_true(lr_image_compare(image, loaded, &difference, &error));
    lr_release(loaded);
    return difference;
}

static lr_buffer encoded(const lr_image *image, const char *format)
{
    lr_buffer file;
    assert_true(lr_image_encode(image, format, NULL, &file, &error));
    return file;
}

static void assert_bytes_survive(const lr_image *image, const char *format)
{
    unsigned char *expected = malloc(lr_image_value_count(image));
    assert_true(lr_image_to_rgba8(image, NULL, expected, &error));
    lr_buffer file = encoded(image, format);
    lr_bitmap *bitmap = lr_bitmap_decode(file.bytes, file.size, &error);
    assert_non_null(bitmap);
    assert_int_equal(bitmap->format, LR_TEXELS_U8);
    assert_memory_equal(bitmap->texels, expected, lr_image_value_count(image));

    lr_image *loaded = lr_image_decode(file.bytes, file.size, &error);
    lr_buffer again = encoded(loaded, format);
    assert_int_equal(again.size, file.size);
    assert_memory_equal(again.bytes, file.bytes, file.size);
    lr_buffer_free(&again);
    lr_buffer_free(&file);
    lr_release(loaded);
    lr_release(bitmap);
    free(expected);
}

static void display_formats_keep_their_bytes_at_any_size(void **state)
{
    (void)state;
    for (int width = 1; width < 150; width += 1 + width / 4) {
        lr_image *image = noise_image(width, 1 + width % 7, LR_PASS_COLOR, (uint64_t)width);
        assert_bytes_survive(image, "ppm");
        for (int pass = 0; pass < 2; pass++) {
            assert_bytes_survive(image, "png");
            assert_bytes_survive(image, "bmp");
            assert_bytes_survive(image, "tga");
            for (size_t i = 0; i < lr_image_value_count(image); i++)
                image->pixels[i] *= (float)(1 + i / 4 % 254) / 255;
        }
        lr_release(image);
    }
}

static void png_has_alpha_only_when_it_is_needed(void **state)
{
    (void)state;
    enum { COLOR_TYPE_AT = 25, RGB = 2, RGBA = 6 };
    lr_image *image = lr_image_create(3, 3, &error);
    lr_image_set(image, 2, 2, (float[]){0, 0, 0, 0.99999F}, &error);
    lr_buffer opaque = encoded(image, "png");
    lr_image_set(image, 2, 2, (float[]){0, 0, 0, 0.99F}, &error);
    lr_buffer translucent = encoded(image, "png");
    assert_int_equal(opaque.bytes[COLOR_TYPE_AT], RGB);
    assert_int_equal(translucent.bytes[COLOR_TYPE_AT], RGBA);
    lr_buffer_free(&opaque);
    lr_buffer_free(&translucent);
    lr_release(image);
}

static void formats_without_alpha_show_the_picture_over_black(void **state)
{
    (void)state;
    lr_image *image = lr_image_create(1, 1, &error);
    lr_image_set(image, 0, 0, (float[]){0.25F, 0.25F, 0, 0.25F}, &error);
    assert_true(difference_after(image, "jpg").max < 0.01);
    assert_true(difference_after(image, "ppm").max < 0.003);
    assert_true(difference_after(image, "hdr").max == 0);
    assert_true(difference_after(image, "pfm").max == 0);
    lr_release(image);
}

static void jpeg_quality_trades_size_for_error(void **state)
{
    (void)state;
    lr_image *image = noise_image(33, 17, LR_PASS_COLOR, 1);
    assert_true(difference_after(image, "JPEG").rmse < 0.04);
    lr_save_options options = lr_save_defaults();
    options.quality = 20;
    lr_buffer fine = encoded(image, "jpg"), coarse;
    assert_true(lr_image_encode(image, "jpg", &options, &coarse, &error));
    assert_true(coarse.size < fine.size / 2);
    lr_buffer_free(&fine);
    lr_buffer_free(&coarse);
    lr_release(image);
}

static void hdr_rounds_to_nearest_and_clamps_what_it_cannot_hold(void **state)
{
    (void)state;
    lr_image *image = noise_image(40, 40, LR_PASS_COLOR, 1);
    lr_difference difference = difference_after(image, "hdr");
    assert_true(difference.max <= 1.0 / 256);
    assert_true(difference.rmse < 0.0012); /* a step of 1/256, over the root of 12 */
    memcpy(image->pixels, (float[]){1, -0.01F, 0.5F, 1, INFINITY, NAN, 0, 1}, 32);
    lr_image *loaded = through_format(image, "hdr");
    assert_memory_equal(loaded->pixels, ((float[]){1, 0, 0.5F}), 12);
    assert_true(loaded->pixels[4] >= 1e11F && loaded->pixels[5] == 0);
    lr_release(loaded);
    lr_release(image);
}

static void passes_are_saved_exactly_or_refused(void **state)
{
    (void)state;
    lr_image *slice = noise_slice(7, 5, 0, 1);
    slice->passes[LR_PASS_NORMAL]->pixels[4] = -0.3F;
    slice->passes[LR_PASS_DEPTH]->pixels[1] = 1e20F;
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        for (int pass = 0; pass < LR_PASS_COUNT; pass++) {
            lr_buffer file;
            if (strstr("pfm npy film exr", formats[f]))
                assert_true(difference_after(slice->passes[pass], formats[f]).max == 0);
            else
                assert_refused(
                    lr_image_encode(slice->passes[pass], formats[f], NULL, &file, &error),
                    ":visualize()");
        }
    }
    lr_release(slice);
}

static void assert_survives(const lr_image *image, const char *format)
{
    lr_image *loaded = through_format(image, format);
    assert_same_image(image, loaded);
    lr_release(loaded);
}

static void film_and_exr_keep_passes_together_or_alone(void **state)
{
    (void)state;
    lr_image *slice = noise_slice(21, 19, 0, 1);
    memcpy(slice->pixels, (float[]){-1, 1e30F, 1e-40F, 0.5F}, 16);
    for (int f = 0; f < (lr_has_exr() ? 2 : 1); f++) {
        assert_survives(slice, f ? "exr" : "film");
        for (int pass = 0; pass < LR_PASS_COUNT; pass++)
            assert_survives(slice->passes[pass], f ? "exr" : "film");
    }
    lr_release(slice);
}

static void every_truncated_file_is_refused(void **state)
{
    (void)state;
    lr_image *image = noise_image(9, 6, LR_PASS_COLOR, 1);
    for (size_t f = 0; f < FORMAT_COUNT; f++) {
        lr_buffer file = encoded(image, formats[f]);
        size_t padding = strcmp(formats[f], "bmp") == 0; /* its last row's holds no pixel */
        for (size_t size = 0; size < file.size - padding; size++) {
            unsigned char *start = lr_duplicate(file.bytes, size, 1, &error);
            error.status = LR_OK;
            if (lr_image_decode(start, size, &error) || error.status == LR_OK)
                fail_msg("%zu of %zu bytes of %s were read", size, file.size, formats[f]);
            free(start);
        }
        lr_buffer_free(&file);
    }
    lr_release(image);
}

static void assert_patch_refused(const char *format, size_t at, const char *patch, size_t size,
                                 const char *text)
{
    lr_image *image = lr_image_create(1, 1, &error);
    lr_buffer file = encoded(image, format);
    memcpy(file.bytes + at, patch, size);
    assert_refused(lr_bitmap_decode(file.bytes, file.size, &error), text);
    lr_buffer_free(&file);
    lr_release(image);
}

static void absurd_headers_are_refused(void **state)
{
    (void)state;
    assert_patch_refused("png", 16, "\x7f\0\0\0", 4, "width 2130706432 is past the limit");
    assert_patch_refused("png", 16, "\0\0\x75\x30\0\0\x75\x30", 8, "past the limit");
    assert_patch_refused("png", 16, "\0\0\x3e\x80\0\0\x3e\x80", 8, "too short for 16000x16000");
    assert_patch_refused("bmp", 18, "\0\0\x01\0", 4, "width 65536 is past the limit");
    assert_patch_refused("tga", 12, "\xff\xff\xff\xff", 4, "width 65535 is past the limit");
    assert_patch_refused("film", 16, "\xff\xff\xff\xff", 4, "past the limit");
    const char hdr[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 99999 +X 99999\n";
    assert_refused(lr_bitmap_decode(hdr, sizeof hdr, &error), "past the limit");
}

static void a_damaged_jpeg_table_is_refused(void **state)
{
    (void)state;
    lr_image *image = lr_image_create(1, 1, &error);
    lr_buffer file = encoded(image, "jpg");
    unsigned char *tables = memmem(file.bytes, file.size, "\xff\xc4", 2);
    memset(tables + 5, 0xff, 16);
    assert_refused(lr_bitmap_decode(file.bytes, file.size, &error), "JPEG file is damaged");
    lr_buffer_free(&file);
    lr_release(image);
}

static void the_extension_chooses_the_format_and_the_contents_the_reader(void **state)
{
    (void)state;
    lr_image *image = noise_image(3, 2, LR_PASS_COLOR, 1);
    assert_true(lr_image_save(image, "new/picture.PfM", NULL, &error));
    assert_int_equal(link("new/picture.PfM", "misnamed.png"), 0);
    lr_image *loaded = lr_image_load("misnamed.png", &error);
    assert_same_image(image, loaded);
    lr_bitmap *bitmap = lr_bitmap_load("misnamed.png", &error);
    assert_memory_equal(bitmap->texels, image->pixels, sizeof(float[6][4]));

    assert_refused(lr_image_save(image, "a.gif", NULL, &error), "'a.gif': unknown image format");
    assert_refused(lr_image_check_path("a.png/b", &error), "no extension");
    assert_int_equal(lr_image_check_path("a.exr", &error), lr_has_exr());
    if (!lr_has_exr())
        assert_refused(lr_image_save(image, "a.exr", NULL, &error), "libopenexr-dev");
    assert_true(lr_write_file("text.png", "hello", 5, &error));
    assert_refused(lr_image_load("text.png", &error), "'text.png': unknown or damaged image");
    lr_release(bitmap);
    lr_release(loaded);
    lr_release(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(display_formats_keep_their_bytes_at_any_size),
        cmocka_unit_test(png_has_alpha_only_when_it_is_needed),
        cmocka_unit_test(formats_without_alpha_show_the_picture_over_black),
        cmocka_unit_test(jpeg_quality_trades_size_for_error),
        cmocka_unit_test(hdr_rounds_to_nearest_and_clamps_what_it_cannot_hold),
        cmocka_unit_test(passes_are_saved_exactly_or_refused),
        cmocka_unit_test(film_and_exr_keep_passes_together_or_alone),
        cmocka_unit_test(every_truncated_file_is_refused),
        cmocka_unit_test(absurd_headers_are_refused),
        cmocka_unit_test(a_damaged_jpeg_table_is_refused),
        scratch_test(the_extension_chooses_the_format_and_the_contents_the_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
