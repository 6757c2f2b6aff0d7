/* rt.grid and rt.load_grid. */
#ifndef LRB_FORMULA_GRID_H
#define LRB_FORMULA_GRID_H

#include "bind/class.h"

extern const lrb_class lrb_grid_class;
extern const lrb_kind lrb_corner_kind; /* lr_vec3: a point, or one number for each coordinate */

void lrb_open_grid(lua_State *L, int rt);

#endif
