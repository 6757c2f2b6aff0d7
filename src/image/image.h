/* Pixel buffers, as the rest of the core sees them. */
#ifndef LR_IMAGE_IMAGE_H
#define LR_IMAGE_IMAGE_H

#include "base/memory.h"
#include "image/passes.h"

/* Samples `first` up to, but not including, `end`. */
typedef struct {
    uint32_t first, end;
} lr_sample_range;

struct lr_image {
    lr_handle handle;
    lr_image_info info;
    float *pixels;
    lr_image *passes[LR_PASS_LIMIT]; /* NULL at LR_PASS_COLOR */
    /* Renders only: the samples behind each pixel, which start at info.first_sample, and a key
     * that is equal for all slices of one render. */
    uint32_t *sample_counts;
    lr_key render_key;
    /* Merged images only: the samples they hold, in order and without overlap. */
    lr_sample_range *ranges;
    size_t range_count;
    bool edited;       /* by lr_image_set, so no longer the mean of its samples */
    lr_bitmap *frozen; /* the cached result of lr_image_freeze; dropped by each edit */
};

typedef enum { LR_TEXELS_U8, LR_TEXELS_U16, LR_TEXELS_F32 } lr_texel_format;

/* RGBA with straight alpha, rows from the top. Floats are linear, finite and not negative. */
struct lr_bitmap {
    lr_handle handle;
    int width, height;
    lr_texel_format format;
    void *texels;
    lr_key key;                  /* of size, format and texels */
    lr_key file_key;             /* of the bytes that it was loaded from, or zero */
    _Atomic(void *) sky_density; /* a handle that a render leaves here; released with the bitmap */
};

static inline size_t lr_texel_size(lr_texel_format format)
{
    if (format == LR_TEXELS_F32)
        return 4 * sizeof(float);
    return 4 * (format == LR_TEXELS_U16 ? sizeof(uint16_t) : sizeof(uint8_t));
}

static inline size_t lr_image_pixel_count(const lr_image *image)
{
    return (size_t)image->info.width * (size_t)image->info.height;
}

static inline size_t lr_image_value_count(const lr_image *image)
{
    return lr_image_pixel_count(image) * (size_t)image->info.channels;
}

/* Refuses a size past the limits, by name. */
bool lr_image_check_size(long long width, long long height, lr_error *error);
/* All zeros, with as many channels as `content` has. */
lr_image *lr_image_allocate(int width, int height, lr_pass content, lr_error *error);
/* With passes of its own, and all that is known of its samples. */
lr_image *lr_image_copy(const lr_image *image, lr_error *error);
/* Gives the picture a pass of its size, all zeros, and returns it borrowed. */
lr_image *lr_image_add_pass(lr_image *picture, lr_pass pass, lr_error *error);
/* Whether the image or one of its passes is. */
bool lr_image_is_edited(const lr_image *image);
/* The largest of the sample counts, or 0 without them. */
uint32_t lr_image_most_samples(const lr_image *image);

/* Takes over `texels`, which came from malloc, even if it fails. Mends floats that break the
 * rule above. */
lr_bitmap *lr_bitmap_adopt(int width, int height, lr_texel_format format, void *texels,
                           lr_error *error);
/* A picture of the bitmap, with 8- and 16-bit texels taken as sRGB. */
lr_image *lr_bitmap_to_image(const lr_bitmap *bitmap, lr_error *error);
/* A new reference to a bitmap of the image as it is now; made once for each state of the image. */
lr_bitmap *lr_image_freeze(lr_image *image, lr_error *error);

#endif
