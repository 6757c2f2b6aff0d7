/* Builds the table of evenly spread points from which the kernel draws its random numbers. */
#ifndef LR_RENDER_POINTS_H
#define LR_RENDER_POINTS_H

#include "kernel/kernel.h"

/* Fills the rows that samples below `end` use. A row depends on its number and the seed alone. The
 * table is given back with free(). */
lr_point_column *lr_spread_points(uint64_t seed, uint32_t end, lr_error *error);

#endif
