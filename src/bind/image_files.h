/* The Lua functions that turn images into files and bytes, and back. */
#ifndef LRB_IMAGE_FILES_H
#define LRB_IMAGE_FILES_H

#include "bind/lua_api.h"
#include "luaray.h"

/* From a table or nil at `index`, which must be the last argument. */
lr_save_options lrb_check_save_options(lua_State *L, int index, const char *function);
void lrb_open_image_files(lua_State *L, int rt, int native);

#endif
