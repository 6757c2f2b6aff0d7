/* Random numbers as a function of seed, pixel, sample and dimension: pairs of Sobol points,
 * shuffled and Owen-scrambled by hashes (Burley, "Practical hash-based Owen scrambling", 2020). */
#ifndef LR_KERNEL_SAMPLER_H
#define LR_KERNEL_SAMPLER_H

#include "base/simd.h"

typedef struct {
    vu sequence; /* the sample's number, with its bits reversed */
    vu seed;     /* the pixel's own */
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
    FOR_ROULETTE,
    FOR_OPACITY,
    FOR_FOG,
    PURPOSE_COUNT
} purpose;

typedef struct {
    vf u, v;
} vpair;

INLINE vu remix(vu x)
{
    return (x ^ x >> 16) * 0x7feb352dU;
}

/* Each bit is flipped by a hash of the bits below it, which is Owen's scramble in reverse order. */
INLINE vu scramble(vu x, vu seed)
{
    x ^= x * 0x3d20adeaU;
    x += seed;
    x *= seed >> 16 | 1;
    return x ^ x * 0x05526c56U;
}

/* Sobol's second dimension in reverse bit order: Pascal's triangle modulo 2. */
INLINE vu second_dimension(vu x)
{
    x ^= x >> 1 & 0x55555555U;
    x ^= x >> 2 & 0x33333333U;
    x ^= x >> 4 & 0x0f0f0f0fU;
    x ^= x >> 8 & 0x00ff00ffU;
    return x ^ x >> 16;
}

INLINE vf fraction_of(vu bits)
{
    return vto_float(bits >> 8) * 0x1p-24F;
}

/* Both in [0, 1). `stage` tells bounces apart. */
INLINE vpair draw_pair(sampler from, uint32_t stage, purpose use)
{
    vu order = remix(remix(from.seed + (stage * PURPOSE_COUNT + use) * 0x9e3779b9U));
    order ^= order >> 15;
    vu first = remix(order), second = remix(first);
    vu index = vreverse_bits(scramble(from.sequence, order));
    return (vpair){fraction_of(vreverse_bits(scramble(index, first))),
                   fraction_of(vreverse_bits(scramble(second_dimension(index), second)))};
}

INLINE vf draw_one(sampler from, uint32_t stage, purpose use)
{
    return draw_pair(from, stage, use).u;
}

#endif
