/* The Lua functions that turn images into files and bytes, and back. */
#ifndef LRB_IMAGE_FILES_H
#define LRB_IMAGE_FILES_H

#include "bind/lua_api.h"

int lrb_load_image(lua_State *L);
int lrb_image_save(lua_State *L);
int lrb_image_encode(lua_State *L);
int lrb_image_raw_bytes(lua_State *L);
/* native.check_save(path, options) raises as image:save would, so a long job can fail early. */
int lrb_check_save(lua_State *L);

#endif
