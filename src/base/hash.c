#include "base/hash.h"

#include <string.h>

/* A bijection of the state for any block, so one changed block always changes the key. */
static void absorb(lr_key *key, uint64_t first, uint64_t second)
{
    uint64_t low = lr_mix64((key->low ^ first) + 0x9e3779b97f4a7c15U);
    uint64_t high = lr_mix64((key->high ^ second) + 0xd1b54a32d192ed03U);
    key->low = low + high;
    key->high = high ^ (key->low << 23 | key->low >> 41);
}

void lr_key_add_part(lr_key *key, const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    uint64_t block[2];
    size_t left = size;
    for (; left >= sizeof block; left -= sizeof block, next += sizeof block) {
        memcpy(block, next, sizeof block);
        absorb(key, block[0], block[1]);
    }
    if (left) {
        memset(block, 0, sizeof block);
        memcpy(block, next, left);
        absorb(key, block[0], block[1]);
    }
}

void lr_key_end_parts(lr_key *key, size_t total_size)
{
    absorb(key, total_size, 0);
}

void lr_key_add(lr_key *key, const void *bytes, size_t size)
{
    lr_key_add_part(key, bytes, size);
    lr_key_end_parts(key, size);
}

lr_key lr_key_of_bytes(const void *bytes, size_t size)
{
    lr_key key = {0};
    lr_key_add(&key, bytes, size);
    return key;
}
