/* A hash table from 64-bit keys, such as addresses, to indices. Starts as {0}. */
#ifndef LR_BASE_INDEX_MAP_H
#define LR_BASE_INDEX_MAP_H

#include "luaray.h"

typedef struct {
    struct lr_index_entry *entries;
    size_t count, capacity;
} lr_index_map;

/* Starts fetching the place where a key would be. */
void lr_index_map_prefetch(const lr_index_map *map, uint64_t key);
/* LR_NO_INDEX if the key is absent. */
uint32_t lr_index_map_find(const lr_index_map *map, uint64_t key);
/* The key must be absent. */
bool lr_index_map_add(lr_index_map *map, uint64_t key, uint32_t index, lr_error *error);
void lr_index_map_free(lr_index_map *map);

#endif
