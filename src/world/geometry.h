/* Adding geometries, and instances of them, to a world. */
#ifndef LR_WORLD_GEOMETRY_H
#define LR_WORLD_GEOMETRY_H

#include "world/builder.h"

/* The arrays of one geometry that is made of many items. Starts as {0}. */
typedef struct {
    size_t count;
    lr_floats spheres, moves, colors;
    lr_floats vertices, uvs;
    LR_ARRAY(uint32_t) indices, materials;
    LR_ARRAY(lr_owner) owners;
} lr_merged;

lr_matrix lr_matrix_of(const lr_transform *transform);
lr_transform lr_transform_of(const lr_matrix *matrix);
/* Nested transforms can carry a valid object out of the range that floats can trace. */
bool lr_transform_fits(const lr_transform *to_world);
bool lr_check_fits(lr_builder *self, const lr_transform *to_world);
bool lr_add_track(lr_builder *self, uint32_t item, lr_track *track);
/* `bulk`, if given, keeps the tree for later renders. */
bool lr_add_geometry(lr_builder *self, lr_geometry geometry, lr_bulk *bulk, uint32_t *index);
/* Empties the merged geometry, even on failure. */
bool lr_add_merged(lr_builder *self, lr_merged *merged, uint32_t *index);
void lr_merged_free(lr_merged *merged);
/* Starts `count` more primitives, which belong to an item and have its material. */
bool lr_merge_item(lr_builder *self, lr_merged *merged, uint32_t item, size_t count);
/* `item` is LR_NO_INDEX for a merged geometry of many items. */
bool lr_add_instance(lr_builder *self, uint32_t geometry, uint32_t item, lr_track track);
/* Adds a merged geometry of many items, if it holds any, with its one instance. */
bool lr_place_merged(lr_builder *self, lr_merged *merged);
/* Instances the geometry known by `key`, a kind or a content key; make() adds it if it is new. */
bool lr_place_shared(lr_builder *self, uint32_t item, uint64_t key,
                     bool (*make)(lr_builder *, uint32_t item, uint32_t *geometry));

#endif
