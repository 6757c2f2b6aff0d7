/* For hosts that link luaray statically: luaL_requiref(L, "luaray", luaopen_luaray, 0). */
#ifndef LUARAY_LUA_H
#define LUARAY_LUA_H

#include "luaray.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

int luaopen_luaray(struct lua_State *L);

/* The image at a stack index, or NULL if that value is no open image. It is borrowed from Lua:
 * lr_retain it to keep it longer. */
lr_image *luaray_to_image(struct lua_State *L, int index);

#ifdef __cplusplus
}
#endif

#endif
