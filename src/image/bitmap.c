/* Bitmaps, and the ways between them and images. */
#include "base/error.h"
#include "base/hash.h"
#include "image/image.h"

#include <math.h>

static size_t value_count(const lr_bitmap *bitmap)
{
    return (size_t)bitmap->width * (size_t)bitmap->height * 4;
}

/* An infinity is nearly always a sun that overflowed a half float. It becomes the brightest finite
 * value, since any fixed ceiling would flood the scene with light. */
static void sanitize(float *values, size_t count)
{
    float brightest = 1;
    for (size_t i = 0; i < count; i++) {
        if (values[i] > brightest && isfinite(values[i]))
            brightest = values[i];
    }
    brightest = fminf(brightest, (float)LR_MAX_MAGNITUDE);
    for (size_t i = 0; i < count; i++) {
        float highest = i % 4 == 3 ? 1 : brightest;
        float value = values[i] > 0 ? values[i] : 0;
        values[i] = value < highest ? value : highest;
    }
}

static void clear_bitmap(void *self)
{
    lr_bitmap *bitmap = self;
    free(bitmap->texels);
    lr_release(atomic_load(&bitmap->sky_density));
}

lr_bitmap *lr_bitmap_adopt(int width, int height, lr_texel_format format, void *texels,
                           lr_error *error)
{
    lr_bitmap *bitmap = lr_handle_create(sizeof *bitmap, clear_bitmap, error);
    if (!bitmap) {
        free(texels);
        return NULL;
    }
    bitmap->width = width;
    bitmap->height = height;
    bitmap->format = format;
    bitmap->texels = texels;
    if (format == LR_TEXELS_F32)
        sanitize(texels, value_count(bitmap));
    int32_t shape[] = {width, height, (int32_t)format};
    lr_key_add_value(&bitmap->key, shape);
    lr_key_add(&bitmap->key, texels, lr_bitmap_bytes(bitmap));
    return bitmap;
}

size_t lr_bitmap_bytes(const lr_bitmap *bitmap)
{
    return (size_t)bitmap->width * (size_t)bitmap->height * lr_texel_size(bitmap->format);
}

static lr_bitmap *bitmap_of(const lr_image *image, lr_error *error)
{
    size_t count = lr_image_pixel_count(image), channels = (size_t)image->info.channels;
    float *texels = lr_alloc_raw(count, 4 * sizeof *texels, error);
    if (!texels)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const float *pixel = image->pixels + i * channels;
        float alpha = channels == 4 ? pixel[3] : 1;
        float coverage = alpha > 0 && alpha < 1 ? alpha : 1;
        for (size_t c = 0; c < 3; c++)
            texels[4 * i + c] = pixel[channels == 1 ? 0 : c] / coverage;
        texels[4 * i + 3] = alpha;
    }
    return lr_bitmap_adopt(image->info.width, image->info.height, LR_TEXELS_F32, texels, error);
}

lr_bitmap *lr_image_freeze(lr_image *image, lr_error *error)
{
    if (!image->frozen)
        image->frozen = bitmap_of(image, error);
    return lr_retain(image->frozen);
}

static bool decode_srgb(const lr_bitmap *bitmap, float *values, lr_error *error)
{
    bool wide = bitmap->format == LR_TEXELS_U16;
    size_t highest = wide ? UINT16_MAX : UINT8_MAX;
    float *linear = lr_alloc_raw(highest + 1, sizeof *linear, error);
    if (!linear)
        return false;
    for (size_t code = 0; code <= highest; code++)
        linear[code] = (float)lr_srgb_to_linear((double)code / (double)highest);
    const uint8_t *bytes = bitmap->texels;
    const uint16_t *words = bitmap->texels;
    for (size_t i = 0; i < value_count(bitmap); i++) {
        size_t code = wide ? words[i] : bytes[i];
        values[i] = i % 4 == 3 ? (float)code / (float)highest : linear[code];
    }
    free(linear);
    return true;
}

lr_image *lr_bitmap_to_image(const lr_bitmap *bitmap, lr_error *error)
{
    lr_image *image = lr_image_allocate(bitmap->width, bitmap->height, LR_PASS_COLOR, error);
    if (!image)
        return NULL;
    const float *straight = bitmap->texels;
    if (bitmap->format != LR_TEXELS_F32) {
        if (!decode_srgb(bitmap, image->pixels, error)) {
            lr_release(image);
            return NULL;
        }
        straight = image->pixels;
    }
    for (size_t i = 0; i < value_count(bitmap); i += 4) {
        float alpha = straight[i + 3];
        for (size_t c = 0; c < 3; c++)
            image->pixels[i + c] = straight[i + c] * alpha;
        image->pixels[i + 3] = alpha;
    }
    return image;
}
