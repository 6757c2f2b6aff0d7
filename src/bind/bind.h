/* What every file that adds to the module needs, and the functions by which module.c adds them. */
#ifndef LRB_BIND_H
#define LRB_BIND_H

#include "bind/constructor.h"
#include "bind/metatable.h"

/* Each adds its part to the `rt` table, or to the private `native` one, at an absolute index. */
void lrb_open_vec3(lua_State *L, int rt);
void lrb_open_color(lua_State *L, int rt);
void lrb_open_transform(lua_State *L, int rt);
void lrb_open_random(lua_State *L, int rt);
void lrb_open_source(lua_State *L);
void lrb_open_texture(lua_State *L, int rt);
void lrb_open_material(lua_State *L, int rt);
void lrb_open_list(lua_State *L);
void lrb_open_shape(lua_State *L, int rt);
void lrb_open_spheres(lua_State *L, int rt);
void lrb_open_mesh(lua_State *L, int rt);
void lrb_open_light(lua_State *L, int rt);
void lrb_open_background(lua_State *L, int rt);
void lrb_open_scene(lua_State *L, int rt);
void lrb_open_camera(lua_State *L, int rt);
void lrb_open_image(lua_State *L, int rt, int native);
void lrb_open_render(lua_State *L, int rt, int native);
void lrb_open_terminal(lua_State *L, int native);
void lrb_open_viewer(lua_State *L, int native);
void lrb_open_system(lua_State *L, int native);
/* Runs the embedded lua/luaray/init.lua, which adds what is written in Lua. */
void lrb_run_embedded(lua_State *L, int rt, int native);

#endif
