/* Images, their files, and bitmaps for textures. Part of luaray.h. */
#ifndef LUARAY_IMAGE_H
#define LUARAY_IMAGE_H

#include "base.h"

typedef enum {
    LR_PASS_DEPTH,   /* 1 channel: along the view axis at the pixel's centre; 0 for a miss */
    LR_PASS_NORMAL,  /* 3 channels: world space, facing the camera, averaged over the samples */
    LR_PASS_ALBEDO,  /* 3 channels, averaged over the samples */
    LR_PASS_ID,      /* 1 channel: the object's id at the pixel's centre; 0 for a miss */
    LR_PASS_ELEMENT, /* 1 channel: its sphere or triangle, from 1; 0 for a miss */
    LR_PASS_COLOR,   /* an ordinary picture: 4 channels, alpha premultiplied */
    /* New passes go here. */
    LR_PASS_COUNT = LR_PASS_COLOR /* the passes of release 0.1; loop up to LR_PASS_LIMIT instead */
} lr_pass;

/* Above every value of lr_pass. Unlike those values, it grows. */
#define LR_PASS_LIMIT 6

typedef struct {
    double build_seconds, render_seconds;
    uint64_t rays;
    int threads;
    const char *isa; /* NULL if the image was not rendered by this process */
} lr_stats;

typedef struct {
    int width, height, channels;
    lr_pass content;
    int samples; /* per pixel, the most that any has; 0 if unknown */
    int first_sample;
    bool denoised;
    lr_stats stats;
} lr_image_info;

typedef enum {
    LR_TONEMAP_NONE,
    LR_TONEMAP_ACES,
    LR_TONEMAP_REINHARD,
    LR_TONEMAP_NEUTRAL
} lr_tonemap;
typedef enum { LR_TRANSFER_SRGB, LR_TRANSFER_GAMMA2, LR_TRANSFER_LINEAR } lr_transfer;

typedef struct {
    double exposure; /* in stops */
    lr_tonemap tonemap;
    lr_transfer transfer;
    int quality; /* JPEG, 1 to 100 */
    /* Put behind the picture after tone mapping, so that 1 is the display's white. */
    bool has_background;
    lr_vec3 background;
} lr_save_options;

typedef struct {
    double rmse, max;
} lr_difference;

/* "depth", "normal", "albedo", "id", "element" or "color". */
const char *lr_pass_name(lr_pass pass);

/* An opaque black picture. */
lr_image *lr_image_create(int width, int height, lr_error *error);
const lr_image_info *lr_image_describe(const lr_image *image);
/* The image's own memory: rows from the top, `channels` floats a pixel. */
const float *lr_image_pixels(const lr_image *image);
/* Sets one pixel from `channels` finite values. */
bool lr_image_set(lr_image *image, int x, int y, const float *values, lr_error *error);
/* Borrowed; NULL if that pass was not rendered. */
lr_image *lr_image_pass(const lr_image *image, lr_pass pass);
/* A picture of a pass, for people to look at. */
lr_image *lr_image_visualize(const lr_image *image, lr_error *error);
/* Over all channels of a pass, or the three colours of a picture. */
bool lr_image_compare(const lr_image *a, const lr_image *b, lr_difference *difference,
                      lr_error *error);
/* Joins slices of one render's samples. Refuses overlapping, denoised or mismatched ones. */
lr_image *lr_image_merge(lr_image *const *images, size_t count, lr_error *error);

/* A new picture of below's size: `top` over it, with its top left pixel at x, y. What lies outside
 * is cut off. */
lr_image *lr_image_over(const lr_image *top, const lr_image *below, int x, int y, lr_error *error);
/* A denoised copy, guided by its albedo and normal passes if it has them. A NULL `denoiser` starts
 * one for this call, and 0 `threads` means the CPUs that this process may use. */
lr_image *lr_image_denoise(const lr_image *image, lr_denoiser *denoiser, int threads,
                           lr_error *error);

/* Wherever save options are taken, NULL means these. */
lr_save_options lr_save_defaults(void);
/* Display bytes with straight alpha; `rgba` has room for 4 * width * height. */
bool lr_image_to_rgba8(const lr_image *image, const lr_save_options *options, unsigned char *rgba,
                       lr_error *error);
/* `format` is an extension in any letter case: png jpg jpeg bmp tga ppm hdr pfm exr npy film. */
bool lr_image_encode(const lr_image *image, const char *format, const lr_save_options *options,
                     lr_buffer *file, lr_error *error);
/* The format follows from the extension. Writes as lr_write_file does. */
bool lr_image_save(const lr_image *image, const char *path, const lr_save_options *options,
                   lr_error *error);
/* Whether lr_image_save knows this path's format: lets a long job fail before it starts. */
bool lr_image_check_path(const char *path, lr_error *error);
lr_image *lr_image_load(const char *path, lr_error *error);

/* A bitmap is an image file's texels as they were stored, for textures. It never changes. */
lr_bitmap *lr_bitmap_load(const char *path, lr_error *error);
/* The same, but gives another reference to `earlier`, which may be NULL, if that was loaded from a
 * file with these very bytes. */
lr_bitmap *lr_bitmap_reload(const char *path, lr_bitmap *earlier, lr_error *error);
lr_bitmap *lr_bitmap_decode(const void *bytes, size_t size, lr_error *error);
/* The memory that its texels take. */
size_t lr_bitmap_bytes(const lr_bitmap *bitmap);

#endif
