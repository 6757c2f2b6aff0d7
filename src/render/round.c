#include "render/round.h"

#include <assert.h>

/* Rays of one pixel stay together, so long slices trace faster; past this they gain no more. */
enum { LONGEST_SLICE = 256, SLICE_STEP = 16 };
/* Tiles shrink, though not below SMALLEST_UNIT samples, to give many threads a share. */
enum { ENOUGH_UNITS = 256, SMALLEST_UNIT = 1024 };

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t parts_of(uint32_t whole, uint32_t part)
{
    assert(part);
    return (whole + part - 1) / part;
}

/* Every pixel is due one sample, even before adaptive sampling has set it a target. */
static uint32_t target_of(const lr_film *film, size_t pixel, uint32_t goal)
{
    if (!film->targets)
        return goal;
    return film->targets[pixel] ? lesser(film->targets[pixel], goal) : 1;
}

static lr_round tiled(const lr_film *film, uint32_t begin, uint32_t end, uint32_t slice)
{
    lr_round round = {
        .begin = begin, .end = end, .slice = slice, .tile_width = 1, .tile_height = 1};
    uint64_t even_share = film->pixels * (uint64_t)(end - begin) / ENOUGH_UNITS;
    uint32_t unit_size = even_share < LR_BATCH_SIZE ? (uint32_t)even_share : LR_BATCH_SIZE;
    unit_size = unit_size > SMALLEST_UNIT ? unit_size : SMALLEST_UNIT;
    while (2 * round.tile_width * round.tile_height * slice <= unit_size)
        *(round.tile_width == round.tile_height ? &round.tile_width : &round.tile_height) *= 2;
    round.columns = parts_of((uint32_t)film->width, round.tile_width);
    round.tiles = (uint64_t)round.columns * parts_of((uint32_t)film->height, round.tile_height);
    round.units = round.tiles * parts_of(end - begin, slice);
    return round;
}

/* About equal, so that the last is not a few stragglers. */
static uint32_t slice_for(uint32_t samples)
{
    uint32_t even = parts_of(samples, parts_of(samples, LONGEST_SLICE));
    return lesser(samples, parts_of(even, SLICE_STEP) * SLICE_STEP);
}

lr_sample_span lr_samples_due(const lr_film *film, uint32_t goal)
{
    uint32_t begin = goal, end = 0;
    for (size_t pixel = 0; pixel < film->pixels; pixel++) {
        uint32_t target = target_of(film, pixel, goal);
        if (film->counts[pixel] < target) {
            begin = lesser(begin, film->counts[pixel]);
            end = target > end ? target : end;
        }
    }
    return end ? (lr_sample_span){begin, end} : (lr_sample_span){0};
}

lr_round lr_plan_round(const lr_film *film, lr_sample_span due, uint32_t goal, bool progressive)
{
    uint32_t begin = due.begin, end = due.end;
    if (progressive && begin < LONGEST_SLICE)
        end = lesser(end, begin ? 2 * begin : 1);
    if (progressive || film->targets || !goal)
        return tiled(film, begin, end, slice_for(end - begin));
    /* A resumed render keeps the slices of an undisturbed one. */
    uint32_t slice = slice_for(goal);
    return tiled(film, begin - begin % slice, end, slice);
}

lr_round lr_plan_centers(const lr_film *film)
{
    return tiled(film, 0, 1, 1);
}

/* Every second bit of a tile's pixel number, packed. */
static uint32_t even_bits(uint32_t x)
{
    x &= 0x5555;
    x = (x | x >> 1) & 0x3333;
    x = (x | x >> 2) & 0x0f0f;
    return (x | x >> 4) & 0xff;
}

/* In Morton order, so that any stretch of them lies close together. */
size_t lr_tile_pixels(const lr_round *round, const lr_film *film, uint64_t unit, lr_run *runs)
{
    uint64_t tile = unit % round->tiles;
    uint32_t left = (uint32_t)(tile % round->columns) * round->tile_width;
    uint32_t top = (uint32_t)(tile / round->columns) * round->tile_height;
    size_t count = 0;
    for (uint32_t i = 0; i < round->tile_width * round->tile_height; i++) {
        lr_run run = {left + even_bits(i), top + even_bits(i >> 1), 0, 1};
        if (run.x < (uint32_t)film->width && run.y < (uint32_t)film->height)
            runs[count++] = run;
    }
    return count;
}

size_t lr_unit_runs(const lr_round *round, const lr_film *film, uint64_t unit, lr_run *runs)
{
    uint32_t low = round->begin + (uint32_t)(unit / round->tiles) * round->slice;
    uint32_t high = lesser(low + round->slice, round->end);
    size_t pixels = lr_tile_pixels(round, film, unit, runs), count = 0;
    for (size_t i = 0; i < pixels; i++) {
        size_t pixel = (size_t)runs[i].y * (size_t)film->width + runs[i].x;
        uint32_t from = film->counts[pixel] > low ? film->counts[pixel] : low;
        uint32_t to = target_of(film, pixel, high);
        if (from < to)
            runs[count++] =
                (lr_run){runs[i].x, runs[i].y, film->header->first_sample + from, to - from};
    }
    return count;
}
