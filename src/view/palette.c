#include "view/palette.h"

#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* Colours are counted, and matched to the palette, in cells of 6 bits a channel. */
enum { CELL_BITS = 6, CELL_SHIFT = 8 - CELL_BITS, CELL_COUNT = 1 << 3 * CELL_BITS };

typedef struct {
    float pixels, sum[3];
} cell;

/* A run of the list of cells, which becomes one colour. */
typedef struct {
    size_t begin, end;
    double mean[3];
    int widest;    /* the channel in which it varies most */
    double spread; /* the sum of squared errors in that channel */
} cluster;

static size_t cell_of(int red, int green, int blue)
{
    return (size_t)(red >> CELL_SHIFT << 2 * CELL_BITS | green >> CELL_SHIFT << CELL_BITS |
                    blue >> CELL_SHIFT);
}

static cluster measure(const cell *cells, size_t begin, size_t end)
{
    cluster result = {.begin = begin, .end = end};
    for (int channel = 0; channel < 3; channel++) {
        double pixels = 0, sum = 0, squares = 0;
        for (const cell *at = cells + begin; at < cells + end; at++) {
            pixels += at->pixels;
            sum += at->sum[channel];
            squares += (double)at->sum[channel] * at->sum[channel] / at->pixels;
        }
        result.mean[channel] = sum / pixels;
        double spread = squares - sum * sum / pixels;
        if (end - begin > 1 && spread > result.spread) {
            result.spread = spread;
            result.widest = channel;
        }
    }
    return result;
}

/* Moves the cells below the cluster's mean to its front, and gives where the others start. */
static size_t partition(cell *cells, const cluster *whole)
{
    size_t middle = whole->begin;
    for (size_t i = whole->begin; i < whole->end; i++) {
        if (cells[i].sum[whole->widest] < cells[i].pixels * whole->mean[whole->widest]) {
            cell lower = cells[i];
            cells[i] = cells[middle];
            cells[middle++] = lower;
        }
    }
    return middle;
}

static void cut(cell *cells, size_t count, lr_color_palette *palette)
{
    cluster clusters[LR_PALETTE_SIZE] = {measure(cells, 0, count)};
    palette->count = 1;
    while (palette->count < LR_PALETTE_SIZE) {
        cluster *worst = clusters;
        for (int i = 1; i < palette->count; i++)
            worst = clusters[i].spread > worst->spread ? &clusters[i] : worst;
        if (worst->spread <= 0)
            break;
        size_t middle = partition(cells, worst);
        if (middle == worst->begin || middle == worst->end) { /* its spread was only rounding */
            worst->spread = 0;
            continue;
        }
        clusters[palette->count++] = measure(cells, middle, worst->end);
        *worst = measure(cells, worst->begin, middle);
    }
    for (int i = 0; i < palette->count; i++) {
        for (int channel = 0; channel < 3; channel++)
            palette->colors[i][channel] =
                (unsigned char)lround(fmin(clusters[i].mean[channel], 255));
    }
}

static bool choose_palette(const unsigned char *rgb, size_t pixels, lr_color_palette *palette,
                           lr_error *error)
{
    cell *cells = lr_alloc(CELL_COUNT, sizeof *cells, error);
    if (!cells)
        return false;
    for (const unsigned char *pixel = rgb; pixel < rgb + 3 * pixels; pixel += 3) {
        cell *home = &cells[cell_of(pixel[0], pixel[1], pixel[2])];
        if (home->pixels >= 1 << 16) /* past this, the sums would no longer be exact */
            continue;
        home->pixels++;
        for (int channel = 0; channel < 3; channel++)
            home->sum[channel] += (float)pixel[channel];
    }
    size_t used = 0;
    for (size_t i = 0; i < CELL_COUNT; i++) {
        if (cells[i].pixels > 0)
            cells[used++] = cells[i];
    }
    cut(cells, used, palette);
    free(cells);
    return true;
}

static int nearest(const lr_color_palette *palette, const int color[3])
{
    int best = 0, least = INT_MAX;
    for (int i = 0; i < palette->count; i++) {
        int distance = 0;
        for (int channel = 0; channel < 3; channel++) {
            int gap = color[channel] - palette->colors[i][channel];
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

/* `matches` caches each cell's palette index, plus 1. `above` holds the errors that this row
 * inherits, in sixteenths, and `below` collects the next row's; both have a spare pixel at each
 * end. */
static void dither_row(const unsigned char *rgb, size_t width, const lr_color_palette *palette,
                       uint16_t *matches, int *above, int *below, unsigned char *indices)
{
    memset(below, 0, 3 * (width + 2) * sizeof *below);
    for (size_t x = 0; x < width; x++, rgb += 3, above += 3, below += 3) {
        int color[3];
        for (int channel = 0; channel < 3; channel++) {
            int value = rgb[channel] + above[3 + channel] / 16;
            color[channel] = value < 0 ? 0 : value;
            color[channel] = value > 255 ? 255 : color[channel];
        }
        uint16_t *match = &matches[cell_of(color[0], color[1], color[2])];
        if (!*match)
            *match = (uint16_t)(nearest(palette, color) + 1);
        indices[x] = (unsigned char)(*match - 1);
        for (int channel = 0; channel < 3; channel++) {
            int left_over = color[channel] - palette->colors[indices[x]][channel];
            above[6 + channel] += 7 * left_over;
            below[channel] += 3 * left_over;
            below[3 + channel] += 5 * left_over;
            below[6 + channel] += left_over;
        }
    }
}

bool lr_quantize_colors(const unsigned char *rgb, int width, int height, lr_color_palette *palette,
                        unsigned char *indices, lr_error *error)
{
    size_t across = (size_t)width, row_size = 3 * (across + 2);
    uint16_t *matches = lr_alloc(CELL_COUNT, sizeof *matches, error);
    int *errors = lr_alloc(2 * row_size, sizeof *errors, error);
    bool ok = matches && errors && choose_palette(rgb, across * (size_t)height, palette, error);
    for (size_t y = 0; ok && y < (size_t)height; y++)
        dither_row(rgb + 3 * y * across, across, palette, matches, errors + y % 2 * row_size,
                   errors + (y + 1) % 2 * row_size, indices + y * across);
    free(errors);
    free(matches);
    return ok;
}
