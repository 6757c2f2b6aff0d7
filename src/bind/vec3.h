/* rt.vec3: three immutable doubles. */
#ifndef LRB_VEC3_H
#define LRB_VEC3_H

#include "bind/class.h"

extern const lrb_class lrb_vec3_class;

void lrb_push_vec3(lua_State *L, lr_vec3 vector);
/* A finite vec3 or {x, y, z}. */
lr_vec3 lrb_check_vec3(lua_State *L, int index, const char *function, const char *field);
/* The same without raising, for long lists whose entries are named only when one is wrong. */
bool lrb_to_vec3(lua_State *L, int index, lr_vec3 *vector);

#endif
