/* The generator behind rt.random: xoshiro256** (Blackman and Vigna), seeded by SplitMix64.
 *
 * Scripts rely on its streams never changing. They are the same on every machine because they use
 * only integers and the operations that IEEE 754 rounds exactly: + - * / and sqrt, never fused.
 * docs/random.md gives each recipe. */
#ifndef LR_BIND_STREAM_H
#define LR_BIND_STREAM_H

#include "luaray.h"

typedef struct {
    uint64_t seed, state[4];
} lrb_stream;

lrb_stream lrb_stream_start(uint64_t seed);
/* New streams that depend on the parent's seed and the key, not on what the parent has drawn. */
lrb_stream lrb_stream_fork_integer(const lrb_stream *parent, uint64_t key);
lrb_stream lrb_stream_fork_text(const lrb_stream *parent, const char *key, size_t size);

/* From low up to, but not including, high; low if the two are equal. */
double lrb_stream_float(lrb_stream *stream, double low, double high);
/* From 0 to last, inclusive. */
uint64_t lrb_stream_integer(lrb_stream *stream, uint64_t last);
lr_vec3 lrb_stream_vec3(lrb_stream *stream, lr_vec3 low, lr_vec3 high);
/* Mean 0, deviation 1. */
double lrb_stream_normal(lrb_stream *stream);
lr_vec3 lrb_stream_direction(lrb_stream *stream);

#endif
