/* Random numbers as a function of seed, pixel, sample and dimension. The first bounces read a table
 * of evenly spread points (render/points.c), which each pixel shifts by flipping digits of its own;
 * that keeps them as even, and makes each number uniform. Later bounces gain nothing from that. */
#ifndef LR_KERNEL_SAMPLER_H
#define LR_KERNEL_SAMPLER_H

#include "base/hash.h"
#include "kernel/kernel.h"
#include "kernel/v3.h"

typedef struct {
    vu row;  /* the sample's, in the table */
    vu seed; /* the pixel's own, and new each time that the rows run out */
} sampler;

/* What the numbers are for. Each bounce has a set of its own. */
typedef enum {
    FOR_PIXEL,
    FOR_LENS,
    FOR_TIME,
    FOR_DIRECTION,
    FOR_LOBE,
    FOR_LIGHT,
    FOR_LIGHT_POINT,
    FOR_WINDOW,
    /* These are drawn anew after each surface that a ray passes through. */
    FOR_ROULETTE,
    FOR_OPACITY,
    FOR_FOG,
    FOR_TRACKING,
    PURPOSE_COUNT
} purpose;

typedef struct {
    vf u, v;
} vpair;

/* A stage is a bounce times this, plus the surfaces passed through since. A ray that passes through
 * more is dropped. */
enum { MAX_CROSSINGS = 1024 };

/* Counted from 1, or 0 for none. Earlier columns lie more evenly beside each other. */
INLINE unsigned column_for(uint32_t stage, purpose use)
{
    static const uint8_t columns[][PURPOSE_COUNT] = {
        {[FOR_PIXEL] = 1,
         [FOR_LENS] = 2,
         [FOR_DIRECTION] = 3,
         [FOR_LIGHT_POINT] = 5,
         [FOR_TIME] = 6,
         [FOR_LIGHT] = 7,
         [FOR_LOBE] = 8,
         [FOR_OPACITY] = 13,
         [FOR_FOG] = 14,
         [FOR_TRACKING] = 21,
         [FOR_WINDOW] = 24},
        {[FOR_DIRECTION] = 4,
         [FOR_LIGHT_POINT] = 9,
         [FOR_LIGHT] = 11,
         [FOR_LOBE] = 12,
         [FOR_FOG] = 15,
         [FOR_TRACKING] = 22,
         [FOR_WINDOW] = 25},
        {[FOR_DIRECTION] = 10,
         [FOR_LIGHT_POINT] = 16,
         [FOR_LIGHT] = 17,
         [FOR_LOBE] = 18,
         [FOR_TRACKING] = 23},
        {[FOR_DIRECTION] = 19, [FOR_LIGHT_POINT] = 20}};
    /* A camera outside fog meets it only behind its boundary. */
    if (stage == 1 && use == FOR_FOG)
        return 26;
    uint32_t bounce = stage / MAX_CROSSINGS;
    return stage % MAX_CROSSINGS || bounce >= sizeof columns / sizeof *columns
               ? 0
               : columns[bounce][use];
}

INLINE vu remix(vu x)
{
    return (x ^ x >> 16) * 0x7feb352dU;
}

INLINE vf fraction_of(vu bits)
{
    return vto_float(bits >> 8) * 0x1p-24F;
}

/* Both in [0, 1). */
INLINE vpair draw_from(const lr_point_column *points, sampler from, uint32_t stage, purpose use)
{
    if (use < FOR_ROULETTE)
        stage -= stage % MAX_CROSSINGS;
    uint64_t factors = lr_mix64((uint64_t)stage * PURPOSE_COUNT + use + 1);
    unsigned column = column_for(stage, use);
    vf point[4] = {0};
    if (column)
        vload_rows4(points[column - 1].rows, 2, spill(from.row).at, point);
    else
        from.seed = remix(remix(from.seed + from.row * 0x9e3779b9U));
    return (vpair){fraction_of((vu)point[0] ^ from.seed * ((uint32_t)factors | 1)),
                   fraction_of((vu)point[1] ^ from.seed * ((uint32_t)(factors >> 32) | 1))};
}

#endif
