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
void lrb_open_system(lua_State *L, int native);
/* Runs the embedded lua/luaray/init.lua, which adds what is written in Lua. */
void lrb_run_embedded(lua_State *L, int rt, int native);

extern const lrb_class lrb_vec3_class, lrb_transform_class, lrb_texture_class, lrb_material_class,
    lrb_shape_class, lrb_spheres_class, lrb_mesh_class, lrb_light_class, lrb_background_class,
    lrb_scene_class, lrb_camera_class, lrb_image_class;

/* Fills an empty box of lrb_image_class with a new reference, or raises `error` for NULL. */
void lrb_fill_image(lua_State *L, lrb_box *box, lr_image *image, const char *function,
                    const lr_error *error);
/* Takes the width and the height from arguments 1 and 2. */
lr_image *lrb_push_black_image(lua_State *L, const char *function);
/* The names of lr_pass, without "color". */
extern const char *const lrb_pass_names[];

/* The scene at `index`, with the latest edits of its background. */
lr_scene *lrb_check_scene(lua_State *L, int index, const char *function);
const lr_background *lrb_background_of(const lrb_box *box);
void lrb_push_sky(lua_State *L);
/* NULL for nil. */
const lr_camera *lrb_opt_camera(lua_State *L, int index, const char *function);
/* The bounds of the shape or scene at `index`. */
lr_bounds lrb_check_bounds(lua_State *L, int index, const char *function);
/* Returns min and max, or nil, to Lua. */
int lrb_return_bounds(lua_State *L, lr_bounds bounds);

#endif
