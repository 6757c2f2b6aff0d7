/* Upper bounds on a fog's density, in a grid over its shape. Interval arithmetic finds them. */
#ifndef LR_WORLD_MAJORANTS_H
#define LR_WORLD_MAJORANTS_H

#include "world/builder.h"

/* A cell's bound holds this far into its neighbours, as a part of its side. */
#define LR_CELL_OVERLAP 2e-3F

typedef struct {
    const lr_formula *density;
    float corner[3], cell[3]; /* in the shape's own space; `cell` is a cell's sides */
    uint32_t size[3];
    /* x runs fastest. An empty cell holds -n if the n layers of cells around it are empty too. */
    float bounds[];
} lr_majorant_grid;

/* A grid of about `cells` cells, which the world frees. The box is finite and not empty. */
const lr_majorant_grid *lr_bound_density(lr_builder *self, const lr_formula *density, lr_bounds box,
                                         double cells);

#endif
