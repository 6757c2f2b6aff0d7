/* Content keys. Stored files hold them, so the function must never change. */
#ifndef LR_BASE_HASH_H
#define LR_BASE_HASH_H

#include "luaray.h"

/* Folds bytes, and how many they are, into a key that starts as {0}. */
void lr_key_add(lr_key *key, const void *bytes, size_t size);

/* The same in pieces, of which all but the last must be a multiple of 16 bytes long. */
void lr_key_add_part(lr_key *key, const void *bytes, size_t size);
void lr_key_end_parts(lr_key *key, size_t total_size);

/* For a value, or an LR_ARRAY of values, without padding. */
#define lr_key_add_value(key, value) lr_key_add(key, &(value), sizeof(value))
#define lr_key_add_array(key, array)                                                               \
    lr_key_add(key, (array)->items, (array)->count * sizeof *(array)->items)

static inline bool lr_key_equal(lr_key a, lr_key b)
{
    return a.low == b.low && a.high == b.high;
}

/* A bijection in which every input bit reaches every output bit (SplitMix64's finalizer). */
static inline uint64_t lr_mix64(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

#endif
