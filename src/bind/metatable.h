/* The metatables of our classes: methods, fields, closing and collection. */
#ifndef LRB_METATABLE_H
#define LRB_METATABLE_H

#include "bind/userdata.h"

/* Makes the protected metatable, whose __index and __newindex refuse unknown names. */
void lrb_register(lua_State *L, const lrb_class *type);
/* Pushes the table of a registered class's methods, to which another file may add. */
void lrb_push_methods(lua_State *L, const lrb_class *type);
void lrb_add_functions(lua_State *L, int table, const luaL_Reg *functions);
/* The default __index, for classes that try something quicker first. */
int lrb_index(lua_State *L);

#endif
