#include "io/denoise.h"

#include "base/error.h"
#include "image/image.h"
#include "io/oidn.h"

#include <math.h>

/* An alpha this near to 0 or 1 is the same byte, and is made exact. */
#define HALF_A_BYTE_STEP (0.5F / 255)

static bool has_partial_alpha(const lr_image *picture)
{
    for (size_t i = 0; i < lr_image_pixel_count(picture); i++)
        if (picture->pixels[4 * i + 3] > 0 && picture->pixels[4 * i + 3] < 1)
            return true;
    return false;
}

/* Keeps a denoised alpha within the noisy ones around it, so that what is solid or empty stays so
 * exactly. */
static float confine_alpha(const lr_image *picture, int x, int y, float alpha)
{
    int width = picture->info.width, height = picture->info.height;
    float lowest = 1, highest = 0;
    for (int row = y - (y > 0); row <= y + 1 && row < height; row++)
        for (int column = x - (x > 0); column <= x + 1 && column < width; column++) {
            float noisy = picture->pixels[4 * ((size_t)row * (size_t)width + (size_t)column) + 3];
            lowest = noisy < lowest ? noisy : lowest;
            highest = noisy > highest ? noisy : highest;
        }
    alpha = fminf(fmaxf(alpha, lowest), highest);
    if (alpha < HALF_A_BYTE_STEP)
        return 0;
    return alpha > 1 - HALF_A_BYTE_STEP ? 1 : alpha;
}

static const float *guide_of(const lr_image *picture, lr_pass pass)
{
    return picture->passes[pass] ? picture->passes[pass]->pixels : NULL;
}

/* Gives 3 floats of colour for each pixel, and after them the alphas, if they were partial. */
float *lr_denoise_compute(lr_denoiser *denoiser, const lr_image *picture, lr_effort effort,
                          lr_error *error)
{
    if (picture->info.content != LR_PASS_COLOR) {
        lr_fail(error, LR_ERROR_ARGUMENT, "only a picture can be denoised, not the %s pass",
                lr_pass_name(picture->info.content));
        return NULL;
    }
    size_t count = lr_image_pixel_count(picture);
    bool with_alpha = has_partial_alpha(picture);
    float *clean = lr_alloc_raw(count, (3 + with_alpha) * sizeof *clean, error);
    if (!clean)
        return NULL;
    lr_oidn_task color = {.width = picture->info.width,
                          .height = picture->info.height,
                          .noisy = picture->pixels,
                          .channels = 3,
                          .albedo = guide_of(picture, LR_PASS_ALBEDO),
                          .normal = guide_of(picture, LR_PASS_NORMAL),
                          .clean = clean};
    /* Colour is premultiplied, so its noise is partly alpha's. With the same filter and guides for
     * both, their ratio stays smooth. */
    lr_oidn_task alpha = color;
    alpha.noisy += 3;
    alpha.channels = 1;
    alpha.clean += 3 * count;
    if (!lr_oidn_run(denoiser, &color, effort, error) ||
        (with_alpha && !lr_oidn_run(denoiser, &alpha, effort, error))) {
        free(clean);
        return NULL;
    }
    for (int y = 0; with_alpha && y < alpha.height; y++)
        for (int x = 0; x < alpha.width; x++, alpha.clean++)
            *alpha.clean = confine_alpha(picture, x, y, *alpha.clean);
    return clean;
}

void lr_denoise_apply(lr_image *picture, float *clean)
{
    size_t count = lr_image_pixel_count(picture);
    bool with_alpha = has_partial_alpha(picture);
    for (size_t i = 0; i < count; i++) {
        float *pixel = picture->pixels + 4 * i,
              alpha = with_alpha ? clean[3 * count + i] : pixel[3];
        /* Colour that bled into an empty pixel would glow once the picture is composited. */
        for (size_t c = 0; c < 3 && (alpha > 0 || pixel[3] > 0); c++)
            pixel[c] = alpha > 0 ? clean[3 * i + c] : 0;
        pixel[3] = alpha;
    }
    free(clean);
    picture->info.denoised = true;
    lr_release(picture->frozen);
    picture->frozen = NULL;
}

bool lr_denoise_in_place(lr_denoiser *denoiser, lr_image *picture, lr_effort effort,
                         lr_error *error)
{
    float *clean = lr_denoise_compute(denoiser, picture, effort, error);
    if (!clean)
        return false;
    lr_denoise_apply(picture, clean);
    return true;
}

lr_image *lr_image_denoise(const lr_image *image, lr_denoiser *denoiser, int threads,
                           lr_error *error)
{
    if (threads < 0 || threads > LR_MAX_THREADS) {
        lr_fail(error, LR_ERROR_ARGUMENT, "threads must be from 0 to %d, got %d", LR_MAX_THREADS,
                threads);
        return NULL;
    }
    denoiser = denoiser ? lr_retain(denoiser) : lr_denoiser_create(error);
    lr_image *copy = denoiser ? lr_image_copy(image, error) : NULL;
    lr_effort effort = {threads ? threads : lr_cpu_count(), NULL};
    if (copy && !lr_denoise_in_place(denoiser, copy, effort, error)) {
        lr_release(copy);
        copy = NULL;
    }
    lr_release(denoiser);
    return copy;
}
