/* The operators and methods of recorded values. */
#ifndef LRB_FORMULA_OPERATORS_H
#define LRB_FORMULA_OPERATORS_H

#include "bind/lua_api.h"

/* Also lets rt.vec3, rt.color, rt.hsv, vec3s and transforms take them, so it comes after those. */
void lrb_open_operators(lua_State *L, int rt);

#endif
