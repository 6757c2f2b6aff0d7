#include "image/image.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

static bool check_side(const char *name, long long side, lr_error *error)
{
    if (side < 1)
        return lr_fail(error, LR_ERROR_ARGUMENT, "%s must be at least 1, got %lld", name, side);
    if (side > LR_MAX_IMAGE_SIDE)
        return lr_fail(error, LR_ERROR_LIMIT, "%s %lld is past the limit of %d pixels a side", name,
                       side, LR_MAX_IMAGE_SIDE);
    return true;
}

bool lr_image_check_size(long long width, long long height, lr_error *error)
{
    if (!check_side("width", width, error) || !check_side("height", height, error))
        return false;
    if (width * height > LR_MAX_IMAGE_PIXELS)
        return lr_fail(error, LR_ERROR_LIMIT,
                       "width %lld times height %lld is past the limit of %d pixels an image",
                       width, height, LR_MAX_IMAGE_PIXELS);
    return true;
}

static void clear_image(void *self)
{
    lr_image *image = self;
    for (int pass = 0; pass < LR_PASS_LIMIT; pass++)
        lr_release(image->passes[pass]);
    lr_release(image->frozen);
    free(image->pixels);
    free(image->sample_counts);
    free(image->ranges);
}

lr_image *lr_image_allocate(int width, int height, lr_pass content, lr_error *error)
{
    if (!lr_image_check_size(width, height, error))
        return NULL;
    lr_image *image = lr_handle_create(sizeof *image, clear_image, error);
    if (!image)
        return NULL;
    image->info = (lr_image_info){
        .width = width,
        .height = height,
        .channels = lr_pass_channels(content),
        .content = content,
    };
    image->pixels = lr_alloc(lr_image_value_count(image), sizeof(float), error);
    if (!image->pixels) {
        lr_release(image);
        return NULL;
    }
    return image;
}

static bool copy_contents(const lr_image *image, lr_image *copy, lr_error *error)
{
    copy->info = image->info;
    copy->render_key = image->render_key;
    copy->edited = image->edited;
    memcpy(copy->pixels, image->pixels, lr_image_value_count(image) * sizeof *image->pixels);
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++) {
        if (!image->passes[pass])
            continue;
        copy->passes[pass] = lr_image_copy(image->passes[pass], error);
        if (!copy->passes[pass])
            return false;
    }
    if (image->ranges) {
        copy->ranges =
            lr_duplicate(image->ranges, image->range_count, sizeof *image->ranges, error);
        copy->range_count = image->range_count;
    }
    if (image->sample_counts)
        copy->sample_counts = lr_duplicate(image->sample_counts, lr_image_pixel_count(image),
                                           sizeof *image->sample_counts, error);
    return !copy->ranges == !image->ranges && !copy->sample_counts == !image->sample_counts;
}

lr_image *lr_image_copy(const lr_image *image, lr_error *error)
{
    lr_image *copy =
        lr_image_allocate(image->info.width, image->info.height, image->info.content, error);
    if (copy && !copy_contents(image, copy, error)) {
        lr_release(copy);
        return NULL;
    }
    return copy;
}

lr_image *lr_image_add_pass(lr_image *picture, lr_pass pass, lr_error *error)
{
    lr_image *added = lr_image_allocate(picture->info.width, picture->info.height, pass, error);
    if (added) {
        added->info.samples = picture->info.samples;
        added->info.first_sample = picture->info.first_sample;
        picture->passes[pass] = added;
    }
    return added;
}

lr_image *lr_image_create(int width, int height, lr_error *error)
{
    lr_image *image = lr_image_allocate(width, height, LR_PASS_COLOR, error);
    if (!image)
        return NULL;
    for (size_t i = 0; i < lr_image_pixel_count(image); i++)
        image->pixels[4 * i + 3] = 1;
    return image;
}

const lr_image_info *lr_image_describe(const lr_image *image)
{
    return &image->info;
}

const float *lr_image_pixels(const lr_image *image)
{
    return image->pixels;
}

lr_image *lr_image_pass(const lr_image *image, lr_pass pass)
{
    return (unsigned)pass < LR_PASS_LIMIT ? image->passes[pass] : NULL;
}

bool lr_image_set(lr_image *image, int x, int y, const float *values, lr_error *error)
{
    const lr_image_info *info = &image->info;
    if (x < 0 || x >= info->width || y < 0 || y >= info->height)
        return lr_fail(error, LR_ERROR_ARGUMENT, "pixel (%d, %d) is outside the %dx%d image", x, y,
                       info->width, info->height);
    size_t channels = (size_t)info->channels;
    for (size_t c = 0; c < channels; c++) {
        if (!isfinite(values[c]))
            return lr_fail(error, LR_ERROR_ARGUMENT, "a pixel's values must be finite, got %g",
                           (double)values[c]);
    }
    size_t pixel = (size_t)y * (size_t)info->width + (size_t)x;
    memmove(image->pixels + pixel * channels, values, channels * sizeof *values);
    image->edited = true;
    lr_release(image->frozen);
    image->frozen = NULL;
    return true;
}

bool lr_image_is_edited(const lr_image *image)
{
    for (int pass = 0; pass < LR_PASS_LIMIT; pass++) {
        if (image->passes[pass] && image->passes[pass]->edited)
            return true;
    }
    return image->edited;
}

uint32_t lr_image_most_samples(const lr_image *image)
{
    uint32_t most = 0;
    for (size_t i = 0; image->sample_counts && i < lr_image_pixel_count(image); i++) {
        if (image->sample_counts[i] > most)
            most = image->sample_counts[i];
    }
    return most;
}

bool lr_image_compare(const lr_image *a, const lr_image *b, lr_difference *difference,
                      lr_error *error)
{
    if (a->info.width != b->info.width || a->info.height != b->info.height)
        return lr_fail(error, LR_ERROR_ARGUMENT, "the images differ in size: %dx%d and %dx%d",
                       a->info.width, a->info.height, b->info.width, b->info.height);
    /* Only the channels must agree, because PFM and npy files do not say which pass they hold. */
    if ((a->info.channels == 1) != (b->info.channels == 1))
        return lr_fail(error, LR_ERROR_ARGUMENT, "the images differ in channels: %s and %s",
                       lr_pass_name(a->info.content), lr_pass_name(b->info.content));

    size_t count = lr_image_pixel_count(a), compared = a->info.channels == 1 ? 1 : 3;
    double squares = 0, max = 0;
    for (size_t i = 0; i < count; i++) {
        const float *first = a->pixels + i * (size_t)a->info.channels;
        const float *second = b->pixels + i * (size_t)b->info.channels;
        for (size_t c = 0; c < compared; c++) {
            /* Loaded files may hold infinities, which match each other, and NaNs, which show. */
            double gap = first[c] == second[c] ? 0 : fabs((double)first[c] - (double)second[c]);
            squares += gap * gap;
            if (gap > max || isnan(gap))
                max = gap;
        }
    }
    *difference = (lr_difference){sqrt(squares / (double)(count * compared)), max};
    return true;
}
