#include "image/display.h"

#include "base/error.h"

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
    if ((unsigned)options->tonemap > LR_TONEMAP_REINHARD)
        return lr_fail(error, LR_ERROR_ARGUMENT, "unknown tonemap %d", (int)options->tonemap);
    if ((unsigned)options->transfer > LR_TRANSFER_LINEAR)
        return lr_fail(error, LR_ERROR_ARGUMENT, "unknown transfer %d", (int)options->transfer);
    if (options->quality < 1 || options->quality > 100)
        return lr_fail(error, LR_ERROR_ARGUMENT, "quality must be from 1 to 100, got %d",
                       options->quality);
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

static float tone_map(lr_tonemap tonemap, float value)
{
    float x = clamp_to(value, 1e9F); /* white under every curve, and safe to square */
    if (tonemap == LR_TONEMAP_ACES)  /* Narkowicz's fit of the ACES filmic curve */
        return x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F);
    return tonemap == LR_TONEMAP_REINHARD ? x / (1 + x) : x;
}

static unsigned char alpha_byte(float alpha)
{
    return (unsigned char)(int)((double)clamp_to(alpha, 1) * 255 + 0.5);
}

bool lr_image_is_opaque(const lr_image *picture)
{
    for (size_t i = 0; i < lr_image_pixel_count(picture); i++) {
        if (alpha_byte(picture->pixels[4 * i + 3]) != 255)
            return false;
    }
    return true;
}

void lr_image_to_display(const lr_image *picture, const lr_save_options *options, int channels,
                         unsigned char *bytes)
{
    quantizer table;
    prepare_quantizer(&table, options->transfer);
    float exposure = (float)exp2(options->exposure);
    lr_tonemap tonemap = options->tonemap;
    const float *pixel = picture->pixels;
    for (size_t left = lr_image_pixel_count(picture); left > 0; left--) {
        float alpha = pixel[3], factor = exposure;
        if (channels == 4) {
            bytes[3] = alpha_byte(alpha);
            if (alpha > 0 && alpha < 1)
                factor /= alpha;
        }
        for (int c = 0; c < 3; c++)
            bytes[c] = quantize(&table, tone_map(tonemap, pixel[c] * factor));
        pixel += 4;
        bytes += channels;
    }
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
    lr_image_to_display(image, &chosen, 4, rgba);
    return true;
}
