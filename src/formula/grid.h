/* Grids, with a pyramid of their least and greatest values that bounds any box quickly. */
#ifndef LR_FORMULA_GRID_H
#define LR_FORMULA_GRID_H

#include "base/memory.h"
#include "luaray/formula.h"

typedef struct {
    float low, high;
} lr_extremes;

/* Level k has blocks of 2^(k + 1) cells a side, and the last has one block. */
typedef struct {
    size_t size[3];
    lr_extremes *blocks;
} lr_grid_level;

struct lr_grid {
    lr_handle handle;
    lr_grid_def def;
    lr_key key; /* of the size and the values */
    lr_grid_level levels[28];
    int level_count;
};

bool lr_grid_check_size(const long long size[3], lr_error *error);
/* Like lr_grid_create, but takes over def's values, which are from malloc, even if it fails. */
lr_grid *lr_grid_adopt(const lr_grid_def *def, lr_error *error);
/* Holds the values in the cells from `first` to `last` along each axis. */
lr_extremes lr_grid_extremes(const lr_grid *grid, const uint32_t first[3], const uint32_t last[3]);

#endif
