#include "image/display.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "base/vec3.h"

#include <math.h>
#include <string.h>

enum { MAX_EXPOSURE = 100 }; /* stops; the factor still fits a float */

double lr_srgb_to_linear(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double lr_linear_to_srgb(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1 + 1.055 * (pow(linear, 1 / 2.4) - 1);
}

lr_save_options lr_save_defaults(void)
{
    return (lr_save_options){
        .tonemap = LR_TONEMAP_NONE,
        .transfer = LR_TRANSFER_SRGB,
        .quality = 95,
    };
}

bool lr_save_options_check(const lr_save_options *options, lr_error *error)
{
    if (!(fabs(options->exposure) <= MAX_EXPOSURE))
        return lr_fail(error, LR_ERROR_ARGUMENT, "exposure must be from -%d to %d stops, got %g",
                       MAX_EXPOSURE, MAX_EXPOSURE, options->exposure);
    if ((unsigned)options->tonemap > LR_TONEMAP_NEUTRAL)
        return lr_fail(error, LR_ERROR_ARGUMENT, "unknown tonemap %d", (int)options->tonemap);
    if ((unsigned)options->transfer > LR_TRANSFER_LINEAR)
        return lr_fail(error, LR_ERROR_ARGUMENT, "unknown transfer %d", (int)options->transfer);
    if (options->quality < 1 || options->quality > 100)
        return lr_fail(error, LR_ERROR_ARGUMENT, "quality must be from 1 to 100, got %d",
                       options->quality);
    lr_vec3 color = options->background;
    if (options->has_background &&
        !(color.x >= 0 && color.y >= 0 && color.z >= 0 && vec3_max_abs(color) <= 1))
        return lr_fail(error, LR_ERROR_ARGUMENT, "background must be from 0 to 1, got (%g, %g, %g)",
                       color.x, color.y, color.z);
    return true;
}

/* Rounds to the nearest code without evaluating the transfer curve. A float's exponent and first
 * 7 mantissa bits pick a bucket. No bucket is as wide as a code's step under any of the curves,
 * so it spans at most two codes, and one comparison decides between them. */
enum {
    BUCKET_SHIFT = 23 - 7,
    DARKEST_BITS = (127 - 19) << 23, /* 2^-19 is code 0 under every curve */
    ONE_BITS = 127 << 23,
    BUCKET_COUNT = ((ONE_BITS - DARKEST_BITS) >> BUCKET_SHIFT) + 1,
};

/* Positive floats are kept as their bits, which are in the same order. */
typedef struct {
    int32_t next_code_at[256];
    unsigned char lowest_code[BUCKET_COUNT];
} quantizer;

static int32_t float_bits(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double decode(lr_transfer transfer, double encoded)
{
    if (transfer == LR_TRANSFER_SRGB)
        return lr_srgb_to_linear(encoded);
    return transfer == LR_TRANSFER_GAMMA2 ? encoded * encoded : encoded;
}

static void prepare_quantizer(quantizer *table, lr_transfer transfer)
{
    for (int code = 0; code < 256; code++) {
        double boundary = decode(transfer, (code + 0.5) / 255);
        float rounded = (float)boundary;
        table->next_code_at[code] = float_bits(rounded) + ((double)rounded < boundary);
    }
    int code = 0;
    for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        if (DARKEST_BITS + (bucket << BUCKET_SHIFT) >= table->next_code_at[code])
            code++;
        table->lowest_code[bucket] = (unsigned char)code;
    }
}

static unsigned char quantize(const quantizer *table, float value)
{
    int32_t bits = float_bits(value);
    bits = bits < DARKEST_BITS ? DARKEST_BITS : bits;
    bits = bits > ONE_BITS ? ONE_BITS : bits;
    int code = table->lowest_code[(bits - DARKEST_BITS) >> BUCKET_SHIFT];
    return (unsigned char)(code + (bits >= table->next_code_at[code]));
}

/* NaN becomes 0. */
static float clamp_to(float value, float highest)
{
    value = value > 0 ? value : 0;
    return value < highest ? value : highest;
}

/* Khronos's PBR Neutral. It takes off the 4% that a plain dielectric reflects, so that base colours
 * show as they are, and compresses the brightest channel while fading toward white. */
static void tone_map_neutral(float *rgb)
{
    const float reflection = 0.04F, knee = 0.8F - reflection, desaturation = 0.15F;
    float darkest = fminf(rgb[0], fminf(rgb[1], rgb[2]));
    float offset =
        darkest < 2 * reflection ? darkest - darkest * darkest / (4 * reflection) : reflection;
    for (int c = 0; c < 3; c++)
        rgb[c] -= offset;
    float peak = fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
    if (peak <= knee)
        return;
    float compressed = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    float saturation = 1 / (desaturation * (peak - compressed) + 1);
    for (int c = 0; c < 3; c++)
        rgb[c] = compressed * (saturation * rgb[c] / peak + 1 - saturation);
}

static void tone_map(lr_tonemap tonemap, const float *pixel, float factor, float *rgb)
{
    for (int c = 0; c < 3; c++) {
        float x =
            clamp_to(pixel[c] * factor, 1e9F); /* white under every curve, and safe to square */
        if (tonemap == LR_TONEMAP_ACES)        /* Narkowicz's fit of the ACES filmic curve */
            x = x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F);
        rgb[c] = tonemap == LR_TONEMAP_REINHARD ? x / (1 + x) : x;
    }
    if (tonemap == LR_TONEMAP_NEUTRAL)
        tone_map_neutral(rgb);
}

/* `rgb` is straight. Light in a pixel that covers nothing, such as a flame's, adds to what is
 * behind. */
static void put_over(const float *background, float alpha, float *rgb)
{
    alpha = clamp_to(alpha, 1);
    for (int c = 0; c < 3; c++)
        rgb[c] = clamp_to(rgb[c], 1) * (alpha > 0 ? alpha : 1) + background[c] * (1 - alpha);
}

static unsigned char alpha_byte(float alpha)
{
    return (unsigned char)(int)((double)clamp_to(alpha, 1) * 255 + 0.5);
}

bool lr_image_is_opaque(const lr_image *picture, const lr_save_options *options)
{
    for (size_t i = 0; !options->has_background && i < lr_image_pixel_count(picture); i++) {
        if (alpha_byte(picture->pixels[4 * i + 3]) != 255)
            return false;
    }
    return true;
}

bool lr_image_to_display(const lr_image *picture, const lr_save_options *options, int channels,
                         unsigned char *bytes, lr_error *error)
{
    quantizer table;
    prepare_quantizer(&table, options->transfer);
    float exposure = (float)exp2(options->exposure), background[3];
    vec3_to_floats(options->background, background);
    lr_tonemap tonemap = options->tonemap;
    bool backed = options->has_background, straight = backed || channels == 4;
    const float *pixel = picture->pixels;
    for (int y = 0; y < picture->info.height; y++) {
        if (!lr_keep_going(error))
            return false;
        for (int left = picture->info.width; left > 0; left--, pixel += 4, bytes += channels) {
            float alpha = pixel[3], rgb[3];
            tone_map(tonemap, pixel,
                     straight && alpha > 0 && alpha < 1 ? exposure / alpha : exposure, rgb);
            if (backed)
                put_over(background, alpha, rgb);
            for (int c = 0; c < 3; c++)
                bytes[c] = quantize(&table, rgb[c]);
            if (channels == 4)
                bytes[3] = backed ? 255 : alpha_byte(alpha);
        }
    }
    return true;
}

bool lr_image_to_rgba8(const lr_image *image, const lr_save_options *options, unsigned char *rgba,
                       lr_error *error)
{
    lr_save_options chosen = options ? *options : lr_save_defaults();
    if (!lr_save_options_check(&chosen, error))
        return false;
    if (image->info.content != LR_PASS_COLOR)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "the %s pass is data, which display bytes would damage; :visualize() makes "
                       "a picture of it",
                       lr_pass_name(image->info.content));
    return lr_image_to_display(image, &chosen, 4, rgba, error);
}
