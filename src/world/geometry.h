/* Adding geometries, and instances of them, to a world. */
#ifndef LR_WORLD_GEOMETRY_H
#define LR_WORLD_GEOMETRY_H

#include "world/builder.h"

lr_matrix lr_matrix_of(const lr_transform *transform);
lr_transform lr_transform_of(const lr_matrix *matrix);
/* Nested transforms can carry a valid object out of the range that floats can trace. */
bool lr_transform_fits(const lr_transform *to_world);
bool lr_check_fits(lr_builder *self, const lr_transform *to_world);
bool lr_add_track(lr_builder *self, uint32_t item, lr_track *track);
/* Builds a tree for it if it needs one. `bulk`, if given, keeps that for later renders. */
bool lr_add_geometry(lr_builder *self, lr_geometry geometry, lr_bulk *bulk, uint32_t *index);
/* The same, but refits a tree that `base` keeps for as many primitives. */
bool lr_add_derived_geometry(lr_builder *self, lr_geometry geometry, lr_bulk *bulk, lr_bulk *base,
                             uint32_t *index);
bool lr_item_is_opaque(const lr_builder *self, uint32_t item);
/* `item` is LR_NO_INDEX for a merged geometry of many items. */
bool lr_add_instance(lr_builder *self, uint32_t geometry, uint32_t item, lr_track track);
/* Instances the geometry known by `key`, a kind or a content key; make() adds it if it is new. */
bool lr_place_shared(lr_builder *self, uint32_t item, uint64_t key,
                     bool (*make)(lr_builder *, uint32_t item, uint32_t *geometry));

#endif
