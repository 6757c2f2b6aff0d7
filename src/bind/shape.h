/* The shapes with files of their own that lrb_open_shape adds to `rt`. */
#ifndef LRB_SHAPE_H
#define LRB_SHAPE_H

#include "bind/lua_api.h"

void lrb_open_capsules(lua_State *L, int rt);
void lrb_open_lathe(lua_State *L, int rt);

#endif
