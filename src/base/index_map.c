#include "base/index_map.h"

#include "base/hash.h"
#include "base/memory.h"

struct lr_index_entry {
    uint64_t key;
    uint32_t index_plus_one; /* 0: empty */
};

/* The key's entry, or the empty one where it belongs. The capacity is a power of two. */
static struct lr_index_entry *entry_for(const lr_index_map *map, uint64_t key)
{
    size_t mask = map->capacity - 1, at = lr_mix64(key) & mask;
    while (map->entries[at].index_plus_one && map->entries[at].key != key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

void lr_index_map_prefetch(const lr_index_map *map, uint64_t key)
{
    if (map->count)
        __builtin_prefetch(&map->entries[lr_mix64(key) & (map->capacity - 1)]);
}

uint32_t lr_index_map_find(const lr_index_map *map, uint64_t key)
{
    return map->count ? entry_for(map, key)->index_plus_one - 1 : LR_NO_INDEX;
}

bool lr_index_map_add(lr_index_map *map, uint64_t key, uint32_t index, lr_error *error)
{
    if (2 * map->count >= map->capacity) {
        lr_index_map grown = {.count = map->count, .capacity = map->count ? 2 * map->capacity : 16};
        grown.entries = lr_alloc(grown.capacity, sizeof *grown.entries, error);
        if (!grown.entries)
            return false;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->entries[i].index_plus_one)
                *entry_for(&grown, map->entries[i].key) = map->entries[i];
        free(map->entries);
        *map = grown;
    }
    *entry_for(map, key) = (struct lr_index_entry){key, index + 1};
    map->count++;
    return true;
}

void lr_index_map_free(lr_index_map *map)
{
    free(map->entries);
    *map = (lr_index_map){0};
}
