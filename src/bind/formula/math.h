/* rt.math: functions that give the same on plain and on recorded values. */
#ifndef LRB_FORMULA_MATH_H
#define LRB_FORMULA_MATH_H

#include "bind/lua_api.h"

void lrb_open_math(lua_State *L, int rt);

#endif
