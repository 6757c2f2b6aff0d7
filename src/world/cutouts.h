/* Coarse maps of where cut-out materials, such as leaves, are wholly clear or wholly solid. With
 * them, traversal settles most hits without leaving the tree. */
#ifndef LR_WORLD_CUTOUTS_H
#define LR_WORLD_CUTOUTS_H

#include "world/builder.h"

typedef enum { LR_COVER_CLEAR = 1, LR_COVER_SOLID = 2, LR_COVER_MIXED = 3 } lr_coverage;

typedef struct lr_cutout {
    const uint8_t *cells;     /* an lr_coverage each, row by row; NULL if the material has no map */
    float across[3], down[3]; /* as in lr_flat_image */
    float columns, rows;
    bool repeats_across, repeats_down;
    bool can_be_solid; /* false if light passes even where the texture is 1 */
} lr_cutout;

/* Sets world->cutouts, if any material's opacity is an image. */
bool lr_map_cutouts(lr_builder *self);

#endif
