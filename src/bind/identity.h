/* Finds the userdata of a core handle, so that an object reads back as itself.
 *
 * Usually the object that refers to the handle keeps its userdata in a user value. A handle that a
 * model file created, or whose userdata was closed, has none, and gets a new one. A weak table maps
 * handles to those new userdata, and to the ones that they refer to. Putting every object in that
 * table would make a million spheres twice as slow to create. */
#ifndef LRB_IDENTITY_H
#define LRB_IDENTITY_H

#include "bind/userdata.h"

void lrb_open_identity(lua_State *L);
/* Remembers the box at an absolute index. */
void lrb_remember(lua_State *L, int index);
/* Replaces the value on top of the stack with the userdata of `handle`, unless it is that already,
 * or with nil for NULL. The handle need only be valid as the call begins. */
void lrb_identify(lua_State *L, const lrb_class *family, void *handle);

#endif
