/* Formulas are read in their shape's own space. So each shape with one gets a copy of its material,
 * whose index then tells the kernel where the shape is, even for a ray in the middle of its fog. */
#ifndef LR_WORLD_OWN_SPACE_H
#define LR_WORLD_OWN_SPACE_H

#include "world/majorants.h"

typedef struct lr_own_space {
    lr_track track;       /* to the world */
    uint32_t grid_number; /* equal for equal grids; 0 unless it is a fog that varies */
    uint32_t unused;
    const lr_majorant_grid *grid;
} lr_own_space;

/* If the item needs copies of its materials, makes them and points it at those. */
bool lr_claim_materials(lr_material_table *table, const lr_object_def *def, lr_item *item,
                        uint32_t index, lr_error *error);
/* Sets the world's spaces. */
bool lr_add_own_spaces(lr_builder *self);

#endif
