/* Adaptive sampling: which pixels need more samples.
 *
 * A pixel that has not yet met a rare bright path looks smooth, and stopping it would leave a dark
 * blotch for good. So a pixel is judged by its neighbours too, near and far; a stopped pixel starts
 * again when they turn out noisy; and every pixel gets a fixed share of the cap. */
#include "render/adaptive.h"

#include <math.h>

enum { MIN_SAMPLES = 16, SHARE_OF_CAP = 16, BLOCK = 8 };
/* Distant variance counts for less, or each edge would keep a wide halo sampling. */
static const double DISTANT_WEIGHT = 0.25;
/* Errors in darker pixels are measured against this part of the image's mean. */
static const double DARKEST = 0.1;

typedef struct {
    float mean, variance; /* of one sample's brightness */
} moments;

typedef struct {
    moments *cells;
    int width, height;
} grid;

static moments *cell(grid in, int x, int y)
{
    return &in.cells[(size_t)y * (size_t)in.width + (size_t)x];
}

/* The mean of the cells from (x, y) up to `side` further, as far as they exist. */
static moments pooled(grid from, int x, int y, int side)
{
    double mean = 0, variance = 0, count = 0;
    for (int j = y > 0 ? y : 0; j < y + side && j < from.height; j++)
        for (int i = x > 0 ? x : 0; i < x + side && i < from.width; i++) {
            mean += cell(from, i, j)->mean;
            variance += cell(from, i, j)->variance;
            count++;
        }
    return (moments){(float)(mean / count), (float)(variance / count)};
}

/* Gives the image's mean brightness. */
static double measure(const lr_film *film, grid pixels, grid blocks)
{
    double total = 0;
    for (size_t i = 0; i < film->pixels; i++) {
        const double *color = film->colors[i];
        double count = fmax(film->counts[i], 2),
               mean = (color[0] + color[1] + color[2]) / 3 / count;
        pixels.cells[i] =
            (moments){(float)mean, (float)((film->squares[i] - count * mean * mean) / (count - 1))};
        total += mean;
    }
    for (int y = 0; y < blocks.height; y++)
        for (int x = 0; x < blocks.width; x++)
            *cell(blocks, x, y) = pooled(pixels, x * BLOCK, y * BLOCK, BLOCK);
    return total / (double)film->pixels;
}

static void raise_noisy(lr_film *film, grid pixels, grid blocks, uint32_t level)
{
    double brightness = measure(film, pixels, blocks);
    size_t pixel = 0;
    for (int y = 0; y < film->height; y++)
        for (int x = 0; x < film->width; x++, pixel++) {
            moments near = pooled(pixels, x - 1, y - 1, 3);
            moments far = pooled(blocks, x / BLOCK - 1, y / BLOCK - 1, 3);
            double variance = fmax(near.variance, DISTANT_WEIGHT * far.variance);
            double allowed = film->header->noise * fmax(near.mean, DARKEST * brightness);
            /* An image that is black so far has shown nothing about its noise. */
            if (variance > allowed * allowed * film->counts[pixel] || brightness == 0)
                film->targets[pixel] = level;
        }
}

bool lr_raise_targets(lr_film *film, uint32_t cap, lr_error *error)
{
    uint32_t fewest = MIN_SAMPLES, most = 0;
    while (fewest * 2 <= cap / SHARE_OF_CAP)
        fewest *= 2;
    fewest = fewest < cap ? fewest : cap;
    bool raised = false;
    for (size_t i = 0; i < film->pixels; i++) {
        most = film->counts[i] > most ? film->counts[i] : most;
        if (film->counts[i] < fewest) {
            film->targets[i] = fewest;
            raised = true;
        }
    }
    if (raised)
        return true;
    grid pixels = {NULL, film->width, film->height};
    grid blocks = {NULL, (film->width + BLOCK - 1) / BLOCK, (film->height + BLOCK - 1) / BLOCK};
    pixels.cells = lr_alloc(film->pixels + (size_t)blocks.width * (size_t)blocks.height,
                            sizeof(moments), error);
    if (!pixels.cells)
        return false;
    blocks.cells = pixels.cells + film->pixels;
    raise_noisy(film, pixels, blocks, most < cap / 2 ? 2 * most : cap);
    free(pixels.cells);
    return true;
}
