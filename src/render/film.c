#include "render/film.h"

#include "base/error.h"
#include "base/hash.h"
#include "image/image.h"
#include "io/film.h"
#include "platform/files.h"
#include "render/options.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The next `size` bytes of the block, or NULL if there are none. */
static void *carve(unsigned char **next, size_t size)
{
    *next += size;
    return size ? *next - size : NULL;
}

static const lr_pass aov_passes[] = {
#define X(PASS, name) LR_PASS_##PASS,
    LR_AOVS(X)
#undef X
};

/* Up to the last that is wanted, in pairs. A checkpoint with guides has the first pair too, so that
 * it can be resumed for the passes instead. */
static size_t pass_count(const lr_render_options *options)
{
    size_t count = options->denoiser && options->checkpoint;
    for (size_t aov = 0; aov < LR_AOV_COUNT; aov++)
        if (lr_wants_pass(options, aov_passes[aov]))
            count = aov + 1;
    return count + count % 2;
}

bool lr_film_create(lr_film *film, const lr_render_options *options, lr_key render_key,
                    lr_error *error)
{
    size_t pixels = (size_t)options->width * (size_t)options->height;
    size_t adaptive = options->noise > 0 ? pixels : 0;
    size_t passes = pass_count(options), aovs = passes + (options->denoiser ? 2 : 0);
    size_t sizes[] = {sizeof *film->header,
                      pixels * sizeof *film->colors,
                      adaptive * sizeof *film->squares,
                      aovs * pixels * sizeof *film->aovs,
                      pixels * sizeof *film->counts,
                      adaptive * sizeof *film->targets};
    *film = (lr_film){.width = options->width,
                      .height = options->height,
                      .pixels = pixels,
                      .aov_count = aovs,
                      .pass_count = passes};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        film->size += sizes[i];
    unsigned char *next = lr_alloc(film->size, 1, error);
    if (!next)
        return false;
    film->header = carve(&next, sizes[0]);
    film->colors = carve(&next, sizes[1]);
    film->squares = carve(&next, sizes[2]);
    film->aovs = carve(&next, sizes[3]);
    film->counts = carve(&next, sizes[4]);
    film->targets = carve(&next, sizes[5]);
    *film->header = (lr_checkpoint_header){aovs > passes ? 2 : 1, render_key, options->noise,
                                           (uint32_t)options->first_sample, (uint32_t)aovs / 2};
    return true;
}

uint32_t lr_film_add(lr_film *film, const lr_run *run, const lr_sums *sums)
{
    size_t pixel = (size_t)run->y * (size_t)film->width + run->x;
    if (film->header->first_sample + film->counts[pixel] != run->first_sample)
        return 0;
    film->counts[pixel] += run->count;
    for (int i = 0; i < 4; i++)
        film->colors[pixel][i] += sums->color[i];
    if (film->squares)
        film->squares[pixel] += sums->square;
    for (size_t aov = 0; aov < film->aov_count; aov++)
        for (int i = 0; i < 3; i++)
            film->aovs[pixel * film->aov_count + aov][i] += sums->aovs[aov][i];
    return run->count;
}

/* `sums` has `stride` values a pixel. */
static void average(const lr_film *film, const double *sums, size_t stride, lr_image *into)
{
    size_t channels = (size_t)into->info.channels;
    for (size_t pixel = 0; pixel < film->pixels; pixel++) {
        double count = film->counts[pixel] ? film->counts[pixel] : 1;
        for (size_t i = 0; i < channels; i++) {
            double mean = sums[pixel * stride + i] / count;
            into->pixels[pixel * channels + i] = mean > FLT_MAX ? FLT_MAX : (float)mean;
        }
    }
}

void lr_film_develop(const lr_film *film, lr_image *image)
{
    memcpy(image->sample_counts, film->counts, film->pixels * sizeof *film->counts);
    for (size_t aov = 0; aov < LR_AOV_COUNT; aov++)
        if (aov < film->pass_count && image->passes[aov_passes[aov]])
            average(film, film->aovs[aov], 3 * film->aov_count, image->passes[aov_passes[aov]]);
    average(film, film->colors[0], 4, image);
    /* Samples of a shadow catcher, or through glass, can fall outside the range that their mean
     * has. */
    for (size_t pixel = 0; pixel < film->pixels; pixel++) {
        float *color = image->pixels + 4 * pixel;
        for (size_t i = 0; i < 4; i++)
            color[i] = color[i] < 0 ? 0 : color[i];
        color[3] = film->counts[pixel] && color[3] < 1 ? color[3] : 1;
    }
    image->render_key = film->header->render_key;
    image->info.first_sample = (int)film->header->first_sample;
    image->info.samples = (int)lr_image_most_samples(image);
}

void lr_film_develop_guides(const lr_film *film, lr_image *normal, lr_image *albedo)
{
    average(film, film->aovs[film->pass_count], 3 * film->aov_count, normal);
    average(film, film->aovs[film->pass_count + 1], 3 * film->aov_count, albedo);
}

static const char *mismatch(const lr_film *film, const lr_buffer *stored)
{
    lr_checkpoint_header header;
    if (stored->size < sizeof header)
        return "it is a film but no checkpoint";
    memcpy(&header, stored->bytes, sizeof header);
    if (header.version > LR_CHECKPOINT_VERSION)
        return "it was written by a newer release of luaray";
    const lr_checkpoint_header *own = film->header;
    if (!lr_key_equal(header.render_key, own->render_key))
        return "it belongs to a different scene, camera or set of options";
    if (header.noise != own->noise || header.first_sample != own->first_sample ||
        !header.aov_pairs != !own->aov_pairs || header.aov_pairs > 2 ||
        stored->size != film->size + ((size_t)header.aov_pairs - own->aov_pairs) * film->pixels *
                                         2 * sizeof *film->aovs)
        return "it was made with a different first_sample, noise, passes or denoise";
    return NULL;
}

/* Where the checkpoint has no guides, its normals and albedos stand in for them. */
static void take_sums(lr_film *film, const unsigned char *stored)
{
    lr_checkpoint_header header;
    memcpy(&header, stored, sizeof header);
    const unsigned char *next = stored + sizeof header;
    size_t size =
        film->pixels * (sizeof *film->colors + (film->squares ? sizeof *film->squares : 0));
    memcpy(film->colors, next, size);
    next += size;
    const size_t count = 2 * (size_t)header.aov_pairs, row = sizeof *film->aovs;
    for (size_t pixel = 0; count && pixel < film->pixels; pixel++, next += count * row)
        for (size_t aov = 0; aov < film->aov_count; aov++)
            memcpy(film->aovs[pixel * film->aov_count + aov], next + aov % count * row, row);
    memcpy(film->counts, next, film->pixels * sizeof *film->counts * (film->targets ? 2 : 1));
}

bool lr_film_resume(lr_film *film, const char *path, bool *found, lr_error *error)
{
    lr_file_info info;
    *found = lr_file_stat(path, &info) == 0;
    if (!*found)
        return true;
    lr_buffer stored;
    lr_image *picture = lr_checkpoint_load(path, &stored, error);
    if (!picture)
        return false;
    lr_release(picture);
    const char *reason = mismatch(film, &stored);
    if (!reason)
        take_sums(film, stored.bytes);
    lr_buffer_free(&stored);
    return !reason || lr_fail(error, LR_ERROR_ARGUMENT,
                              "cannot continue from checkpoint %s: %s; delete it to start again",
                              path, reason);
}
