/* A solid in a pose. It is one item, whose bulk is an lr_solid and whose materials lie side by
 * side, as a mesh's do. */
#ifndef LR_WORLD_SOLID_ITEM_H
#define LR_WORLD_SOLID_ITEM_H

#include "scene/solid.h"
#include "world/material_table.h"

/* Gives a new reference, and the index of the first material. */
lr_solid *lr_capture_solid(const lr_object_def *def, const lr_inherited *from,
                           lr_material_table *table, uint32_t *material, lr_error *error);

#endif
