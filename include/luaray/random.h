/* The generator behind rt.random: xoshiro256** (Blackman and Vigna), seeded by SplitMix64. Part of
 * luaray.h.
 *
 * Its streams never change. They are the same on every machine because they use only integers and
 * the operations that IEEE 754 rounds exactly: + - * / and sqrt, never fused. docs/random.md gives
 * each recipe. */
#ifndef LUARAY_RANDOM_H
#define LUARAY_RANDOM_H

#include "base.h"

#define LR_MAX_SCATTER 10000000

typedef struct {
    uint64_t seed, state[4];
} lr_random;

lr_random lr_random_from_seed(uint64_t seed);
/* New generators that depend on the parent's seed and the key, not on what the parent has drawn. */
lr_random lr_random_fork_integer(const lr_random *parent, uint64_t key);
lr_random lr_random_fork_text(const lr_random *parent, const char *key, size_t size);

/* From low up to, but not including, high; low if the two are equal. */
double lr_random_float(lr_random *rng, double low, double high);
/* From 0 to last, inclusive. */
uint64_t lr_random_integer(lr_random *rng, uint64_t last);
lr_vec3 lr_random_vec3(lr_random *rng, lr_vec3 low, lr_vec3 high);
/* Mean 0, deviation 1. */
double lr_random_normal(lr_random *rng);
lr_vec3 lr_random_direction(lr_random *rng);

typedef struct {
    size_t count;
    lr_bounds box; /* holds the centres */
    double min_radius, max_radius;
    bool on_floor; /* the spheres rest on box.min.y instead */
} lr_scatter_def;

typedef struct {
    lr_vec3 center;
    double radius;
} lr_ball;

lr_scatter_def lr_scatter_defaults(void);
/* Fills in def->count spheres that do not overlap. If there is no room for them it fails soon, and
 * leaves the generator as it was. */
bool lr_random_scatter(lr_random *rng, const lr_scatter_def *def, lr_ball *balls, lr_error *error);

#endif
