/* Pixel buffers, as the rest of the core sees them. */
#ifndef LR_IMAGE_IMAGE_H
#define LR_IMAGE_IMAGE_H

#include "base/memory.h"

struct lr_image {
    lr_handle handle;
    lr_image_info info;
    float *pixels;
    lr_image *passes[LR_PASS_COUNT];
    /* Renders only: the samples behind each pixel, which start at info.first_sample, and a key
     * that is equal for all slices of one render. */
    uint32_t *sample_counts;
    lr_key render_key;
    lr_bitmap *frozen; /* see lr_image_freeze; dropped by each edit */
};

typedef enum { LR_TEXELS_U8, LR_TEXELS_U16, LR_TEXELS_F32 } lr_texel_format;

/* RGBA with straight alpha, rows from the top. Floats are linear, finite and not negative. */
struct lr_bitmap {
    lr_handle handle;
    int width, height;
    lr_texel_format format;
    void *texels;
    lr_key key; /* of size, format and texels */
};

/* Refuses a size past the limits, by name. */
bool lr_image_check_size(long long width, long long height, lr_error *error);
/* All zeros, with as many channels as `content` has. */
lr_image *lr_image_allocate(int width, int height, lr_pass content, lr_error *error);
/* A new reference to a bitmap of the image as it is now; made once for each state of the image. */
lr_bitmap *lr_image_freeze(lr_image *image, lr_error *error);

#endif
