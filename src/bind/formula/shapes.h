/* rt.implicit and rt.heightfield. */
#ifndef LRB_FORMULA_SHAPES_H
#define LRB_FORMULA_SHAPES_H

#include "bind/lua_api.h"

void lrb_open_formula_shapes(lua_State *L, int rt);

#endif
