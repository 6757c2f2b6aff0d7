/* Meshes, quads and boxes as one geometry of triangles. */
#ifndef LR_WORLD_TRIANGLES_H
#define LR_WORLD_TRIANGLES_H

#include "world/merge.h"

/* Only meshes with the same optional arrays, apart from normals and uvs, can be merged. */
enum { LR_TRIANGLE_LAYOUTS = 16 };
unsigned lr_triangle_layout(const lr_geometry *triangles);

/* An item's own triangles, with no tree. */
lr_geometry lr_item_triangles(const lr_builder *self, uint32_t item);
/* A filler that carries each item's triangles into the space of its scope. */
bool lr_merge_triangles(lr_builder *self, const lr_merge_list *list, lr_merged *merged);

#endif
