/* Adaptive sampling: how many samples each pixel should have.
 *
 * For a given number of samples, a picture's squared error is least when each pixel's count goes as
 * its standard deviation. Giving all pixels the same error takes counts that go as the variance,
 * and is no better than uniform sampling.
 *
 * A pixel that has not yet met a rare bright path looks smooth, and stopping it would leave a dark
 * blotch for good. So a pixel is judged by its neighbours too, near and far; a stopped pixel starts
 * again when they turn out noisy; and every pixel gets a fixed share of the cap. */
#include "render/adaptive.h"

#include <math.h>

enum { MIN_SAMPLES = 16, SHARE_OF_CAP = 16, BLOCK = 8, MAX_GROWTH = 4 };
/* Distant variance counts for little, or each edge would keep a wide halo sampling. */
static const double DISTANT_WEIGHT = 1.0 / 16;
/* A pixel's error is measured against its own brightness, by this weight, and the picture's. */
static const double OWN_WEIGHT = 1.0 / 3;
/* No round is run that would take less than this share off the squared error. */
static const double LEAST_GAIN = 0.01;
/* And no more than this share is given up to save time. */
static const double MOST_FORGONE = 0.1;

typedef struct {
    float *cells;
    int width, height;
} grid;

static float *cell(grid in, int x, int y)
{
    return &in.cells[(size_t)y * (size_t)in.width + (size_t)x];
}

/* The mean of the cells from (x, y) up to `side` further, as far as they exist. */
static float pooled(grid from, int x, int y, int side)
{
    float sum = 0, count = 0;
    for (int j = y > 0 ? y : 0; j < y + side && j < from.height; j++)
        for (int i = x > 0 ? x : 0; i < x + side && i < from.width; i++) {
            sum += *cell(from, i, j);
            count++;
        }
    return sum / count;
}

static double pixel_brightness(const lr_film *film, size_t pixel)
{
    const double *color = film->colors[pixel];
    return (color[0] + color[1] + color[2]) / 3 / film->counts[pixel];
}

static double picture_brightness(const lr_film *film)
{
    double total = 0;
    for (size_t i = 0; i < film->pixels; i++)
        total += pixel_brightness(film, i);
    return total / (double)film->pixels;
}

/* Of one sample, relative to what its error is measured against. */
static float own_variance(const lr_film *film, size_t pixel, double brightness)
{
    double count = film->counts[pixel], mean = pixel_brightness(film, pixel);
    double scale = OWN_WEIGHT * mean + (1 - OWN_WEIGHT) * brightness;
    double squares = film->squares[pixel] - count * mean * mean;
    return squares > 0 ? (float)(squares / ((count - 1) * scale * scale)) : 0;
}

/* Each pixel's relative standard deviation, judged with its neighbours; to be freed. The `typical`
 * one is a mean that is weighted by deviation, so that a plain background does not lower it. */
static float *estimate_deviations(const lr_film *film, double brightness, double *typical,
                                  lr_error *error)
{
    grid pixels = {NULL, film->width, film->height};
    grid blocks = {NULL, (film->width + BLOCK - 1) / BLOCK, (film->height + BLOCK - 1) / BLOCK};
    size_t block_count = (size_t)blocks.width * (size_t)blocks.height;
    float *deviations = lr_alloc_raw(2 * (film->pixels + block_count), sizeof(float), error);
    if (!deviations)
        return NULL;
    pixels.cells = deviations + film->pixels;
    blocks.cells = pixels.cells + film->pixels;
    grid distant = {blocks.cells + block_count, blocks.width, blocks.height};
    for (size_t i = 0; i < film->pixels; i++)
        pixels.cells[i] = own_variance(film, i, brightness);
    for (int y = 0; y < blocks.height; y++)
        for (int x = 0; x < blocks.width; x++)
            *cell(blocks, x, y) = pooled(pixels, x * BLOCK, y * BLOCK, BLOCK);
    for (int y = 0; y < blocks.height; y++)
        for (int x = 0; x < blocks.width; x++)
            *cell(distant, x, y) = pooled(blocks, x - 1, y - 1, 3);
    float *next = deviations;
    double sum = 0, squares = 0;
    for (int y = 0; y < film->height; y++)
        for (int x = 0; x < film->width; x++) {
            double nearby = pooled(pixels, x - 1, y - 1, 3);
            *next++ = (float)sqrt((1 - DISTANT_WEIGHT) * nearby +
                                  DISTANT_WEIGHT * *cell(distant, x / BLOCK, y / BLOCK));
            sum += sqrt(nearby);
            squares += nearby;
        }
    *typical = sum > 0 ? squares / sum : 0;
    return deviations;
}

/* The nearest of 16, 32, 48, 64, 96, 128...: counts at which the samples lie most evenly. */
static uint32_t even_count(double wanted, uint32_t limit)
{
    if (wanted >= limit)
        return limit;
    uint32_t step = MIN_SAMPLES;
    while (4.0 * step <= wanted)
        step *= 2;
    uint32_t count = step * (uint32_t)(wanted / step + 0.5);
    return count < limit ? count : limit;
}

typedef struct {
    const float *deviations;
    double per_deviation; /* the samples that a pixel wants, for each unit of its deviation */
    double shared_cost;
} demand;

/* What raising pixels up to a limit would do. */
typedef struct {
    double gain;  /* as a share of the squared error */
    double waste; /* the shared cost of samples that are not taken, as a share of the time so far */
} prospect;

static prospect prospect_of(const lr_film *film, const demand *asked, uint32_t limit)
{
    double error = 0, gain = 0, spent = 0, added = 0;
    uint32_t begin = limit, end = 0;
    for (size_t i = 0; i < film->pixels; i++) {
        double variance = asked->deviations[i] * asked->deviations[i];
        uint32_t count = film->counts[i];
        uint32_t wanted = even_count(asked->per_deviation * asked->deviations[i], limit);
        error += variance / count;
        spent += count;
        if (wanted > count) {
            gain += variance / count - variance / wanted;
            added += wanted - count;
            begin = count < begin ? count : begin;
            end = wanted > end ? wanted : end;
        }
    }
    if (!(gain > 0))
        return (prospect){0};
    double untaken = end - begin - added / (double)film->pixels;
    return (prospect){gain / error, asked->shared_cost * untaken / spent};
}

/* With a shared cost, the few pixels that want most samples may not be worth it. Gives 0 if no
 * round is worth running. */
static uint32_t best_limit(const lr_film *film, const demand *asked, uint32_t limit)
{
    prospect full = prospect_of(film, asked, limit);
    double best = full.gain - full.waste, least_gain = full.gain - MOST_FORGONE;
    for (uint32_t lower = limit; asked->shared_cost > 0 && lower > MIN_SAMPLES;) {
        lower = 0x80000000U >> __builtin_clz(lower - 1); /* the power of two below */
        prospect part = prospect_of(film, asked, lower);
        if (part.gain > least_gain && part.gain - part.waste > best) {
            best = part.gain - part.waste;
            limit = lower;
        }
    }
    return best > LEAST_GAIN || least_gain > 0 ? limit : 0;
}

static void raise_noisy(lr_film *film, const demand *asked, uint32_t limit)
{
    uint32_t chosen = best_limit(film, asked, limit);
    for (size_t i = 0; chosen && i < film->pixels; i++) {
        uint32_t wanted = even_count(asked->per_deviation * asked->deviations[i], chosen);
        if (wanted > film->counts[i])
            film->targets[i] = wanted;
    }
}

/* Tells whether any pixel had fewer. */
static bool raise_all(lr_film *film, uint32_t fewest)
{
    bool raised = false;
    for (size_t i = 0; i < film->pixels; i++)
        if (film->counts[i] < fewest) {
            film->targets[i] = fewest;
            raised = true;
        }
    return raised;
}

bool lr_raise_targets(lr_film *film, uint32_t cap, double shared_cost, lr_error *error)
{
    uint32_t fewest = MIN_SAMPLES, most = 0;
    while (fewest * 2 <= cap / SHARE_OF_CAP)
        fewest *= 2;
    if (raise_all(film, fewest < cap ? fewest : cap))
        return true;
    for (size_t i = 0; i < film->pixels; i++)
        most = film->counts[i] > most ? film->counts[i] : most;
    uint32_t limit = most < cap / MAX_GROWTH ? MAX_GROWTH * most : cap;
    double brightness = picture_brightness(film), typical;
    /* A picture that is black so far has shown nothing about its noise. */
    if (brightness == 0) {
        raise_all(film, limit);
        return true;
    }
    float *deviations = estimate_deviations(film, brightness, &typical, error);
    if (!deviations)
        return false;
    /* A pixel of typical deviation is to reach the error that was asked for. */
    double noise = film->header->noise;
    raise_noisy(film, &(demand){deviations, fmin(typical / noise / noise, 1e30), shared_cost},
                limit);
    free(deviations);
    return true;
}
