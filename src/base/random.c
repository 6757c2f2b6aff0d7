#include "luaray/random.h"

#include "base/hash.h"
#include "base/vec3.h"

#define SPLITMIX_STEP 0x9e3779b97f4a7c15U

enum { FORK_INTEGER = 1, FORK_TEXT = 2 };

lr_random lr_random_from_seed(uint64_t seed)
{
    lr_random rng = {.seed = seed};
    for (uint64_t i = 0; i < 4; i++)
        rng.state[i] = lr_mix64(seed + (i + 1) * SPLITMIX_STEP);
    return rng;
}

static uint64_t fold(uint64_t seed, uint64_t word)
{
    return lr_mix64(lr_mix64(seed + SPLITMIX_STEP) ^ word);
}

lr_random lr_random_fork_integer(const lr_random *parent, uint64_t key)
{
    return lr_random_from_seed(fold(fold(parent->seed, FORK_INTEGER), key));
}

lr_random lr_random_fork_text(const lr_random *parent, const char *key, size_t size)
{
    uint64_t seed = fold(parent->seed, FORK_TEXT);
    for (size_t i = 0; i < size; i++)
        seed = fold(seed, (unsigned char)key[i]);
    return lr_random_from_seed(seed);
}

static uint64_t rotate_left(uint64_t x, int bits)
{
    return x << bits | x >> (64 - bits);
}

static uint64_t next_word(lr_random *rng)
{
    uint64_t *s = rng->state;
    uint64_t word = rotate_left(s[1] * 5, 7) * 9;
    uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate_left(s[3], 45);
    return word;
}

double lr_random_float(lr_random *rng, double low, double high)
{
    double unit = (double)(next_word(rng) >> 11) * 0x1p-53;
    double offset = (high - low) * unit;
    double value = low + offset;
    return value < high ? value : low; /* the sum can round up to high */
}

uint64_t lr_random_integer(lr_random *rng, uint64_t last)
{
    uint64_t mask = last ? UINT64_MAX >> __builtin_clzll(last) : 0;
    uint64_t value = next_word(rng) & mask;
    while (value > last)
        value = next_word(rng) & mask;
    return value;
}

lr_vec3 lr_random_vec3(lr_random *rng, lr_vec3 low, lr_vec3 high)
{
    lr_vec3 value; /* an initializer list would leave the order of the draws open */
    value.x = lr_random_float(rng, low.x, high.x);
    value.y = lr_random_float(rng, low.y, high.y);
    value.z = lr_random_float(rng, low.z, high.z);
    return value;
}

/* The last bit of libm's log varies between machines. This is 2 atanh((m - 1) / (m + 1)) for the
 * mantissa m; the series' ratio is at most 1/9, so 18 terms are beyond double precision. */
static double portable_log(double x)
{
    const double log_of_2 = 0x1.62e42fefa39efp-1;
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    double t = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int odd = 35; odd >= 1; odd -= 2)
        sum = sum * (t * t) + 1.0 / odd;
    return exponent * log_of_2 + 2 * t * sum;
}

/* Marsaglia's polar method. */
double lr_random_normal(lr_random *rng)
{
    for (;;) {
        double x = lr_random_float(rng, -1, 1);
        double y = lr_random_float(rng, -1, 1);
        double square = x * x + y * y;
        if (square > 0 && square < 1)
            return x * sqrt(-2 * portable_log(square) / square);
    }
}

lr_vec3 lr_random_direction(lr_random *rng)
{
    for (;;) {
        lr_vec3 p = lr_random_vec3(rng, vec3_splat(-1), vec3_splat(1));
        double square = p.x * p.x + p.y * p.y + p.z * p.z;
        if (square > 0 && square < 1) {
            double length = sqrt(square);
            return (lr_vec3){p.x / length, p.y / length, p.z / length};
        }
    }
}
