#include "base/hash.h"
#include "image_support.h"
#include "io/codec.h"
#include "io/file.h"
#include "io/film.h"

#define VERSION_1 "tests/data/version1.film"

static lr_error error;

/* The fixture must never change: it stands for the files that users have kept. */
static void a_version_1_film_still_opens(void **state)
{
    (void)state;
    lr_buffer sums;
    lr_image *image = lr_checkpoint_load(VERSION_1, &sums, &error);
    assert_non_null(image);
    assert_int_equal(image->info.width, 3);
    assert_int_equal(image->info.height, 2);
    assert_int_equal(image->info.samples, 12);
    assert_int_equal(image->info.first_sample, 4);
    assert_false(image->info.denoised || image->edited);
    assert_true(lr_key_equal(image->render_key, (lr_key){0x1122334455667788, 99}));
    for (int i = 0; i < 24; i++)
        assert_true(image->pixels[i] == i / 32.0F);
    for (int pass = 0; pass < LR_PASS_COUNT; pass++) {
        const lr_image *layer = image->passes[pass];
        for (size_t i = 0; i < lr_image_value_count(layer); i++)
            assert_true(layer->pixels[i] == 100 * (pass + 1) + i);
    }
    assert_memory_equal(image->sample_counts, ((uint32_t[]){7, 8, 9, 10, 11, 12}), 24);
    assert_int_equal(image->range_count, 2);
    assert_memory_equal(image->ranges, ((uint32_t[]){4, 8, 16, 24}), 16);
    assert_int_equal(sums.size, 5);
    assert_memory_equal(sums.bytes, "sums!", 5);
    lr_buffer_free(&sums);
    lr_release(image);
}

static void a_checkpoint_is_a_film_with_sums(void **state)
{
    (void)state;
    lr_image *slice = noise_slice(5, 4, 16, 9);
    assert_true(lr_checkpoint_save("work", slice, "abc", 3, &error));
    lr_buffer sums;
    lr_image *resumed = lr_checkpoint_load("work", &sums, &error);
    lr_image *viewed = lr_image_load("work", &error);
    assert_same_image(slice, resumed);
    assert_same_image(slice, viewed);
    assert_memory_equal(resumed->sample_counts, slice->sample_counts, sizeof(uint32_t[20]));
    assert_int_equal(resumed->info.first_sample, 16);
    assert_int_equal(sums.size, 3);
    assert_memory_equal(sums.bytes, "abc", 3);
    lr_buffer_free(&sums);
    lr_release(resumed);
    lr_release(viewed);

    assert_true(lr_image_save(slice, "plain.film", NULL, &error));
    sums.size = 1;
    lr_release(lr_checkpoint_load("plain.film", &sums, &error));
    assert_int_equal(sums.size, 0);
    assert_true(lr_image_save(slice, "picture.png", NULL, &error));
    assert_refused(lr_checkpoint_load("picture.png", &sums, &error), "'picture.png': not a film");
    lr_release(slice);
}

static void a_film_does_not_depend_on_how_long_the_render_took(void **state)
{
    (void)state;
    lr_image *slice = noise_slice(2, 2, 0, 1);
    lr_buffer first, second;
    assert_true(lr_image_encode(slice, "film", NULL, &first, &error));
    slice->info.stats = (lr_stats){1, 2, 3, 4, "avx2"};
    assert_true(lr_image_encode(slice, "film", NULL, &second, &error));
    assert_memory_equal(first.bytes, second.bytes, first.size);
    lr_buffer_free(&first);
    lr_buffer_free(&second);
    lr_release(slice);
}

static void every_flipped_bit_is_noticed(void **state)
{
    (void)state;
    lr_buffer file;
    assert_true(lr_read_file(VERSION_1, &file, &error));
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        file.bytes[bit / 8] ^= 1 << bit % 8;
        bool is_newer = bit / 32 == 2 && bit > 64;
        assert_refused(lr_image_decode(file.bytes, file.size, &error),
                       is_newer ? "newer" : "damaged");
        file.bytes[bit / 8] ^= 1 << bit % 8;
    }
    assert_refused(lr_image_decode(file.bytes, file.size - 1, &error), "truncated");
    assert_refused(lr_image_decode(file.bytes, file.size + 1, &error), "longer");
    lr_buffer_free(&file);
}

static void a_right_checksum_does_not_excuse_impossible_samples(void **state)
{
    (void)state;
    lr_image *image = lr_image_load(VERSION_1, &error);
    lr_buffer file;
    image->sample_counts[0] = 13;
    assert_true(lr_image_encode(image, "film", NULL, &file, &error));
    assert_refused(lr_image_decode(file.bytes, file.size, &error), "sample counts");
    lr_buffer_free(&file);
    image->ranges[1].first = 7;
    assert_true(lr_image_encode(image, "film", NULL, &file, &error));
    assert_refused(lr_image_decode(file.bytes, file.size, &error), "sample ranges");
    lr_buffer_free(&file);
    lr_release(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_film_still_opens),
        scratch_test(a_checkpoint_is_a_film_with_sums),
        cmocka_unit_test(a_film_does_not_depend_on_how_long_the_render_took),
        cmocka_unit_test(every_flipped_bit_is_noticed),
        cmocka_unit_test(a_right_checksum_does_not_excuse_impossible_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
