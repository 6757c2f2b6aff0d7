/* From a handle of the core back to its userdata, so that an object reads back as itself.
 *
 * Mostly the owner keeps that userdata in a user value. A handle without one gets a new one: a
 * model brought it along, or its own was closed. A weak table remembers those, and what they refer
 * to. It does not hold every object: that made a million spheres twice as slow to create. */
#ifndef LRB_IDENTITY_H
#define LRB_IDENTITY_H

#include "bind/userdata.h"

void lrb_open_identity(lua_State *L);
/* Remembers the box at an absolute index. */
void lrb_remember(lua_State *L, int index);
/* Makes the top of the stack the userdata of `handle`, or nil for NULL. The value there stays if it
 * is that already. The handle need only be valid as the call begins. */
void lrb_identify(lua_State *L, const lrb_class *family, void *handle);

#endif
