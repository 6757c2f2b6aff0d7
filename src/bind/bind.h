/* What the files of the binding offer each other. */
#ifndef LRB_BIND_H
#define LRB_BIND_H

#include "bind/userdata.h"

/* Each adds its part to the `rt` table, or to the private `native` one, at an absolute index. */
void lrb_open_vec3(lua_State *L, int rt);
void lrb_open_color(lua_State *L, int rt);
void lrb_open_transform(lua_State *L, int rt);
void lrb_open_random(lua_State *L, int rt);
void lrb_open_texture(lua_State *L, int rt);
void lrb_open_material(lua_State *L, int rt);
void lrb_open_shape(lua_State *L, int rt);
void lrb_open_spheres(lua_State *L, int rt);
void lrb_open_mesh(lua_State *L, int rt);
void lrb_open_light(lua_State *L, int rt);
void lrb_open_background(lua_State *L, int rt);
void lrb_open_scene(lua_State *L, int rt);
void lrb_open_camera(lua_State *L, int rt);
void lrb_open_image(lua_State *L, int rt, int native);
void lrb_open_render(lua_State *L, int rt, int native);
void lrb_open_system(lua_State *L, int native);
/* Runs the embedded lua/luaray/init.lua, which adds what is written in Lua. */
void lrb_run_embedded(lua_State *L, int rt, int native);

extern const lrb_class lrb_vec3_class, lrb_transform_class, lrb_texture_class, lrb_material_class,
    lrb_shape_class, lrb_light_class, lrb_background_class, lrb_scene_class, lrb_camera_class,
    lrb_image_class;

void lrb_push_transform(lua_State *L, lr_transform transform);

#endif
