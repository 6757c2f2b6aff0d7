/* Joining slices of one render's samples. Messages number the images from 1, as people do. */
#include "base/error.h"
#include "base/hash.h"
#include "image/image.h"

typedef struct {
    lr_sample_range samples;
    size_t slice;
    bool is_first; /* of its slice's ranges */
} owned_range;

typedef LR_ARRAY(owned_range) range_list;

static bool check_slice(const lr_image *slice, size_t number, const lr_image *first,
                        lr_error *error)
{
    if (slice->info.denoised)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "image %zu is denoised, so it is no longer a mean of samples", number);
    if (!slice->sample_counts || slice->info.content != LR_PASS_COLOR)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "image %zu has no sample counts: only renders and their .film files merge",
                       number);
    if (lr_image_is_edited(slice))
        return lr_fail(error, LR_ERROR_ARGUMENT, "image %zu was edited after it was rendered",
                       number);
    if (slice->info.width != first->info.width || slice->info.height != first->info.height)
        return lr_fail(
            error, LR_ERROR_ARGUMENT, "mismatched sizes: image 1 is %dx%d and image %zu is %dx%d",
            first->info.width, first->info.height, number, slice->info.width, slice->info.height);
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++) {
        if (!slice->passes[pass] != !first->passes[pass])
            return lr_fail(error, LR_ERROR_ARGUMENT,
                           "mismatched passes: only one of images 1 and %zu has the %s pass",
                           number, lr_pass_name(pass));
    }
    if (!lr_key_equal(slice->render_key, first->render_key))
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "mismatched renders: images 1 and %zu have a different scene, camera, "
                       "seed, options or release",
                       number);
    return true;
}

static bool list_ranges(const lr_image *slice, size_t index, range_list *list, lr_error *error)
{
    lr_sample_range whole = {.first = (uint32_t)slice->info.first_sample};
    whole.end = whole.first + lr_image_most_samples(slice);
    const lr_sample_range *ranges = slice->range_count ? slice->ranges : &whole;
    size_t count = slice->range_count ? slice->range_count : (size_t)(whole.end > whole.first);
    if (!lr_array_reserve(list, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        list->items[list->count++] = (owned_range){ranges[i], index, i == 0};
    return true;
}

static int compare_ranges(const void *left, const void *right)
{
    const owned_range *a = left, *b = right;
    if (a->samples.first != b->samples.first)
        return a->samples.first < b->samples.first ? -1 : 1;
    return (a->slice > b->slice) - (a->slice < b->slice);
}

/* Lists the ranges of all slices in order, and refuses slices that do not belong together. */
static bool sort_ranges(lr_image *const *slices, size_t count, range_list *list, lr_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!check_slice(slices[i], i + 1, slices[0], error) ||
            !list_ranges(slices[i], i, list, error))
            return false;
    }
    if (list->count == 0)
        return lr_fail(error, LR_ERROR_ARGUMENT, "there are no %s to merge",
                       count ? "samples" : "images");
    qsort(list->items, list->count, sizeof *list->items, compare_ranges);
    for (size_t i = 1; i < list->count; i++) {
        const owned_range *earlier = &list->items[i - 1], *later = &list->items[i];
        if (later->samples.first < earlier->samples.end)
            return lr_fail(error, LR_ERROR_ARGUMENT,
                           "images %zu and %zu overlap: both hold sample %u (give each slice its "
                           "own first_sample)",
                           earlier->slice + 1, later->slice + 1, later->samples.first);
    }
    return true;
}

static bool join_ranges(lr_image *merged, const range_list *list, lr_error *error)
{
    merged->ranges = lr_alloc(list->count, sizeof *merged->ranges, error);
    if (!merged->ranges)
        return false;
    for (size_t i = 0; i < list->count; i++) {
        lr_sample_range next = list->items[i].samples;
        if (i > 0 && merged->ranges[merged->range_count - 1].end == next.first)
            merged->ranges[merged->range_count - 1].end = next.end;
        else
            merged->ranges[merged->range_count++] = next;
    }
    merged->info.first_sample = (int)merged->ranges[0].first;
    return true;
}

static void add_stats(lr_stats *total, const lr_stats *part)
{
    total->build_seconds += part->build_seconds;
    total->render_seconds += part->render_seconds;
    total->rays += part->rays;
    if (part->threads > total->threads)
        total->threads = part->threads;
    if (!total->isa)
        total->isa = part->isa;
}

static bool add_counts(lr_image *merged, lr_image *const *slices, size_t count, lr_error *error)
{
    size_t pixels = lr_image_pixel_count(merged);
    merged->sample_counts = lr_alloc(pixels, sizeof *merged->sample_counts, error);
    if (!merged->sample_counts)
        return false;
    for (size_t s = 0; s < count; s++) {
        for (size_t i = 0; i < pixels; i++)
            merged->sample_counts[i] += slices[s]->sample_counts[i];
        add_stats(&merged->info.stats, &slices[s]->info.stats);
    }
    merged->info.samples = (int)lr_image_most_samples(merged);
    return true;
}

/* Slices are summed in the order of their samples, so the order they came in leaves no trace.
 * In doubles, the weighted mean of equal floats is that float: depths and ids stay exact. */
static bool average(lr_image *layer, const uint32_t *totals, lr_image *const *slices,
                    const range_list *list, lr_error *error)
{
    size_t channels = (size_t)layer->info.channels, values = lr_image_value_count(layer);
    lr_pass content = layer->info.content;
    double *sums = lr_alloc(values, sizeof *sums, error);
    if (!sums)
        return false;
    for (size_t r = 0; r < list->count; r++) {
        if (!list->items[r].is_first)
            continue;
        const lr_image *slice = slices[list->items[r].slice];
        const float *means = (content == LR_PASS_COLOR ? slice : slice->passes[content])->pixels;
        for (size_t pixel = 0, i = 0; i < values; pixel++) {
            for (size_t c = 0; c < channels; c++, i++)
                sums[i] += (double)means[i] * slice->sample_counts[pixel];
        }
    }
    for (size_t i = 0; i < values; i++) {
        uint32_t total = totals[i / channels];
        layer->pixels[i] = total ? (float)(sums[i] / total) : 0;
    }
    free(sums);
    return true;
}

static bool fill(lr_image *merged, lr_image *const *slices, size_t count, const range_list *list,
                 lr_error *error)
{
    merged->render_key = slices[0]->render_key;
    if (!join_ranges(merged, list, error) || !add_counts(merged, slices, count, error))
        return false;
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++) {
        if (!slices[0]->passes[pass])
            continue;
        lr_image *layer = lr_image_add_pass(merged, pass, error);
        if (!layer || !average(layer, merged->sample_counts, slices, list, error))
            return false;
    }
    return average(merged, merged->sample_counts, slices, list, error);
}

lr_image *lr_image_merge(lr_image *const *images, size_t count, lr_error *error)
{
    range_list list = {0};
    lr_image *merged = NULL;
    if (sort_ranges(images, count, &list, error))
        merged =
            lr_image_allocate(images[0]->info.width, images[0]->info.height, LR_PASS_COLOR, error);
    if (merged && !fill(merged, images, count, &list, error)) {
        lr_release(merged);
        merged = NULL;
    }
    free(list.items);
    return merged;
}
