#include "image_support.h"

static lr_error error;

static lr_image *merge_two(lr_image *a, lr_image *b)
{
    return lr_image_merge((lr_image *[]){a, b}, 2, &error);
}

static void assert_weighted(const lr_image *merged, const lr_image *a, const lr_image *b,
                            const uint32_t *a_counts, const uint32_t *b_counts)
{
    for (size_t i = 0; i < lr_image_value_count(merged); i++) {
        size_t pixel = i / (size_t)merged->info.channels;
        double share = (double)a_counts[pixel] / (a_counts[pixel] + b_counts[pixel]);
        double expected = share * a->pixels[i] + (1 - share) * b->pixels[i];
        assert_float_equal(merged->pixels[i], expected, 1e-7);
    }
}

static void each_pixel_is_weighted_by_its_own_counts(void **state)
{
    (void)state;
    lr_image *a = noise_slice(5, 3, 0, 7), *b = noise_slice(5, 3, 7, 30);
    for (uint32_t i = 0; i < 15; i++)
        b->sample_counts[i] = 2 * i;
    lr_image *merged = merge_two(a, b);
    assert_int_equal(merged->info.samples, 7 + 28);
    assert_int_equal(merged->sample_counts[3], 7 + 6);
    assert_weighted(merged, a, b, a->sample_counts, b->sample_counts);
    for (lr_pass pass = 0; pass < LR_PASS_COUNT; pass++) {
        if (lr_pass_channels(pass) == 1)
            assert_same_image(merged->passes[pass], a->passes[pass]);
        else
            assert_weighted(merged->passes[pass], a->passes[pass], b->passes[pass],
                            a->sample_counts, b->sample_counts);
    }
    lr_release(merged);
    lr_release(a);
    lr_release(b);
}

static void a_pixel_that_a_stopped_slice_never_reached_comes_from_the_others(void **state)
{
    (void)state;
    lr_image *a = noise_slice(2, 1, 0, 4), *b = noise_slice(2, 1, 4, 4);
    a->sample_counts[0] = 0;
    a->passes[LR_PASS_ID]->pixels[0] = 0;
    lr_image *merged = merge_two(a, b);
    assert_same_image(merged->passes[LR_PASS_ID], b->passes[LR_PASS_ID]);
    assert_memory_equal(merged->pixels, b->pixels, 4 * sizeof(float));
    lr_release(merged);
    lr_release(a);
    lr_release(b);
}

static void the_order_of_slices_leaves_no_trace(void **state)
{
    (void)state;
    lr_image *slices[] = {noise_slice(9, 7, 3, 5), noise_slice(9, 7, 8, 11),
                          noise_slice(9, 7, 40, 1)};
    lr_image *forward = lr_image_merge(slices, 3, &error);
    lr_image *shuffled = lr_image_merge((lr_image *[]){slices[2], slices[0], slices[1]}, 3, &error);
    assert_same_image(forward, shuffled);
    assert_int_equal(shuffled->info.first_sample, 3);
    assert_int_equal(shuffled->info.samples, 17);
    lr_release(forward);
    lr_release(shuffled);
    for (int i = 0; i < 3; i++)
        lr_release(slices[i]);
}

/* Against a bit for each sample, with the merged image going through a film every time. */
static void a_merged_film_accepts_exactly_the_samples_it_lacks(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int round = 0; round < 30; round++) {
        lr_image *merged = noise_slice(1, 1, 30, 2);
        uint64_t held = (uint64_t)3 << 30;
        for (int attempt = 0; attempt < 30; attempt++) {
            int first = (int)(next_fraction(&seed) * 60);
            int samples = 1 + (int)(next_fraction(&seed) * 4);
            uint64_t wanted = (((uint64_t)1 << samples) - 1) << first;
            lr_image *slice = noise_slice(1, 1, first, samples);
            if (wanted & held) {
                assert_refused(merge_two(slice, merged), "images ");
                assert_non_null(strstr(error.message, "overlap"));
            } else {
                lr_image *larger = merge_two(slice, merged);
                lr_release(merged);
                merged = through_format(larger, "film");
                lr_release(larger);
                held |= wanted;
            }
            lr_release(slice);
            assert_int_equal(merged->info.samples, __builtin_popcountll(held));
        }
        lr_release(merged);
    }
}

static void slices_that_do_not_belong_together_are_refused(void **state)
{
    (void)state;
    lr_image *a = noise_slice(2, 2, 0, 4), *b = noise_slice(2, 2, 4, 4);
    lr_image *wider = noise_slice(3, 2, 4, 4), *blank = lr_image_create(2, 2, &error);
    assert_refused(lr_image_merge(NULL, 0, &error), "no images");
    assert_refused(merge_two(a, a), "images 1 and 2 overlap: both hold sample 0");
    assert_refused(merge_two(a, wider), "image 1 is 2x2 and image 2 is 3x2");
    assert_refused(merge_two(a, blank), "image 2 has no sample counts");
    assert_refused(merge_two(a->passes[LR_PASS_DEPTH], a), "image 1 has no sample counts");
    b->render_key.high++;
    assert_refused(merge_two(a, b), "different scene");
    lr_release(b->passes[LR_PASS_ALBEDO]);
    b->passes[LR_PASS_ALBEDO] = NULL;
    assert_refused(merge_two(a, b), "albedo pass");
    lr_release(a);
    lr_release(b);
    lr_release(wider);
    lr_release(blank);
}

static void assert_refused_after_saving_too(lr_image *slice, const char *text)
{
    lr_image *loaded = through_format(slice, "film");
    assert_refused(lr_image_merge(&slice, 1, &error), text);
    assert_refused(lr_image_merge(&loaded, 1, &error), text);
    lr_release(loaded);
    lr_release(slice);
}

static void denoised_and_edited_slices_are_refused(void **state)
{
    (void)state;
    lr_image *slice = noise_slice(2, 2, 0, 4);
    slice->info.denoised = true;
    assert_refused_after_saving_too(slice, "image 1 is denoised");
    slice = noise_slice(2, 2, 0, 4);
    lr_image_set(slice, 0, 0, (float[]){1, 1, 1, 1}, &error);
    assert_refused_after_saving_too(slice, "image 1 was edited");
    slice = noise_slice(2, 2, 0, 4);
    lr_image_set(slice->passes[LR_PASS_DEPTH], 0, 0, (float[]){1}, &error);
    assert_refused_after_saving_too(slice, "image 1 was edited");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_is_weighted_by_its_own_counts),
        cmocka_unit_test(a_pixel_that_a_stopped_slice_never_reached_comes_from_the_others),
        cmocka_unit_test(the_order_of_slices_leaves_no_trace),
        cmocka_unit_test(a_merged_film_accepts_exactly_the_samples_it_lacks),
        cmocka_unit_test(slices_that_do_not_belong_together_are_refused),
        cmocka_unit_test(denoised_and_edited_slices_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
