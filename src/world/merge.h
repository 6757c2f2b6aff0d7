/* Merging many items into one geometry, so that they share a tree and cost no ray transform. The
 * result is kept for later renders: they use it as it is if the items are the same, and refit its
 * tree if some have moved. */
#ifndef LR_WORLD_MERGE_H
#define LR_WORLD_MERGE_H

#include "base/hash.h"
#include "world/geometry.h"

/* The items of one geometry. Starts as {0}. */
typedef struct {
    LR_ARRAY(lr_owner) owners;
    size_t count; /* of primitives */
    lr_key key;   /* of all that the geometry's arrays depend on; the caller adds to it */
    /* The largest mesh or set keeps the result, since a script may make a new scene each frame. */
    lr_bulk *keeper;
    size_t keeper_size;
} lr_merge_list;

enum { LR_MERGED_ARRAYS = 12 };

typedef struct {
    lr_handle handle;
    lr_key key;
    lr_geometry geometry;
    size_t array_count;
    void *arrays[LR_MERGED_ARRAYS];
} lr_merged;

/* Sets the kind and the arrays of merged->geometry. */
typedef bool lr_merge_filler(lr_builder *self, const lr_merge_list *list, lr_merged *merged);

/* Lists an item with its `count` primitives. `bulk` may be NULL. */
bool lr_merge_item(lr_builder *self, lr_merge_list *list, uint32_t item, size_t count,
                   lr_bulk *bulk);
/* For a filler: `count` zeroed 4-byte values, which belong to `merged`. */
void *lr_merged_array(lr_builder *self, lr_merged *merged, size_t count);
/* Adds the geometry of a list of one item, to be instanced, and empties the list. */
bool lr_add_merged(lr_builder *self, lr_merge_list *list, lr_merge_filler *fill, uint32_t *index);
/* Adds the geometry, if the list holds any, with its one instance. Empties the list. `slot` keeps
 * the result if no bulk does. */
bool lr_place_merged(lr_builder *self, lr_merge_list *list, lr_merge_filler *fill,
                     lr_cache_slot *slot);

#endif
