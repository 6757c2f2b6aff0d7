#include "render/tally.h"

#include "base/error.h"
#include "base/hash.h"
#include "image/image.h"
#include "io/film.h"
#include "render/options.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* The next `size` bytes of the block, or NULL if there are none. */
static void *carve(unsigned char **next, size_t size)
{
    *next += size;
    return size ? *next - size : NULL;
}

bool lr_tally_create(lr_tally *tally, const lr_render_options *options, lr_key render_key,
                     lr_error *error)
{
    size_t pixels = (size_t)options->width * (size_t)options->height;
    size_t adaptive = options->noise > 0 ? pixels : 0;
    bool has_guides = options->denoiser || lr_wants_pass(options, LR_PASS_NORMAL) ||
                      lr_wants_pass(options, LR_PASS_ALBEDO);
    size_t sizes[] = {sizeof *tally->header,
                      pixels * sizeof *tally->colors,
                      adaptive * sizeof *tally->squares,
                      has_guides * pixels * sizeof *tally->guides,
                      pixels * sizeof *tally->counts,
                      adaptive * sizeof *tally->targets};
    *tally = (lr_tally){.width = options->width, .height = options->height, .pixels = pixels};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        tally->size += sizes[i];
    unsigned char *next = lr_alloc(tally->size, 1, error);
    if (!next)
        return false;
    tally->header = carve(&next, sizes[0]);
    tally->colors = carve(&next, sizes[1]);
    tally->squares = carve(&next, sizes[2]);
    tally->guides = carve(&next, sizes[3]);
    tally->counts = carve(&next, sizes[4]);
    tally->targets = carve(&next, sizes[5]);
    *tally->header = (lr_tally_header){LR_TALLY_VERSION, render_key, options->noise,
                                       (uint32_t)options->first_sample, has_guides};
    return true;
}

uint32_t lr_tally_add(lr_tally *tally, const lr_run *run, const lr_sums *sums)
{
    size_t pixel = (size_t)run->y * (size_t)tally->width + run->x;
    if (tally->header->first_sample + tally->counts[pixel] != run->first_sample)
        return 0;
    tally->counts[pixel] += run->count;
    for (int i = 0; i < 4; i++)
        tally->colors[pixel][i] += sums->color[i];
    if (tally->squares)
        tally->squares[pixel] += sums->square;
    for (int i = 0; tally->guides && i < 3; i++) {
        tally->guides[pixel][i] += sums->normal[i];
        tally->guides[pixel][3 + i] += sums->albedo[i];
    }
    return run->count;
}

/* `sums` has `stride` values a pixel. */
static void average(const lr_tally *tally, const double *sums, size_t stride, lr_image *into)
{
    size_t channels = (size_t)into->info.channels;
    for (size_t pixel = 0; pixel < tally->pixels; pixel++) {
        double count = tally->counts[pixel] ? tally->counts[pixel] : 1;
        for (size_t i = 0; i < channels; i++) {
            double mean = sums[pixel * stride + i] / count;
            into->pixels[pixel * channels + i] = mean > FLT_MAX ? FLT_MAX : (float)mean;
        }
    }
}

static bool add_guide(const lr_tally *tally, lr_image *picture, unsigned passes, lr_pass pass,
                      lr_error *error)
{
    if (!(passes >> pass & 1))
        return true;
    lr_image *guide = lr_image_add_pass(picture, pass, error);
    if (guide)
        average(tally, &tally->guides[0][pass == LR_PASS_ALBEDO ? 3 : 0], 6, guide);
    return guide != NULL;
}

lr_image *lr_tally_image(const lr_tally *tally, unsigned passes, lr_error *error)
{
    lr_image *image = lr_image_allocate(tally->width, tally->height, LR_PASS_COLOR, error);
    if (!image)
        return NULL;
    image->sample_counts = lr_duplicate(tally->counts, tally->pixels, sizeof *tally->counts, error);
    if (!image->sample_counts || !add_guide(tally, image, passes, LR_PASS_NORMAL, error) ||
        !add_guide(tally, image, passes, LR_PASS_ALBEDO, error)) {
        lr_release(image);
        return NULL;
    }
    average(tally, tally->colors[0], 4, image);
    for (size_t pixel = 0; pixel < tally->pixels; pixel++)
        if (!tally->counts[pixel])
            image->pixels[4 * pixel + 3] = 1;
    image->render_key = tally->header->render_key;
    image->info.first_sample = (int)tally->header->first_sample;
    image->info.samples = (int)lr_image_most_samples(image);
    return image;
}

static const char *mismatch(const lr_tally *tally, const lr_buffer *stored)
{
    lr_tally_header header;
    if (stored->size < sizeof header)
        return "it is a film but no checkpoint";
    memcpy(&header, stored->bytes, sizeof header);
    if (header.version != LR_TALLY_VERSION)
        return "it was written by a newer release of luaray";
    const lr_tally_header *own = tally->header;
    if (!lr_key_equal(header.render_key, own->render_key))
        return "it belongs to a different scene, camera or set of options";
    if (header.noise != own->noise || header.first_sample != own->first_sample ||
        header.has_guides != own->has_guides || stored->size != tally->size)
        return "it was made with a different first_sample, noise, passes or denoise";
    return NULL;
}

bool lr_tally_resume(lr_tally *tally, const char *path, bool *found, lr_error *error)
{
    *found = access(path, F_OK) == 0;
    if (!*found)
        return true;
    lr_buffer stored;
    lr_image *picture = lr_checkpoint_load(path, &stored, error);
    if (!picture)
        return false;
    lr_release(picture);
    const char *reason = mismatch(tally, &stored);
    if (!reason)
        memcpy(tally->header, stored.bytes, tally->size);
    lr_buffer_free(&stored);
    return !reason || lr_fail(error, LR_ERROR_ARGUMENT,
                              "cannot continue from checkpoint %s: %s; delete it to start again",
                              path, reason);
}
