/* luaopen_luaray: builds `rt`, and the private `native` table that our Lua files use. */
#include "bind/bind.h"
#include "bind/formula/formula.h"
#include "bind/formula/grid.h"
#include "bind/formula/math.h"
#include "bind/formula/shapes.h"
#include "bind/identity.h"
#include "bind/image_files.h"
#include "bind/interrupt.h"
#include "luaray_lua.h"

static int native_raise(lua_State *L)
{
    luaL_tolstring(L, 1, NULL);
    lrb_raise_top(L);
}

static int native_suggest(lua_State *L)
{
    luaL_checktype(L, 2, LUA_TTABLE);
    lrb_push_suggestion(L, lua_type(L, 1) == LUA_TSTRING ? lua_tostring(L, 1) : "", 2);
    return 1;
}

/* A member of a family gives the family's name: "shape", "material". */
static int native_type(lua_State *L)
{
    lua_settop(L, 1);
    const lrb_class *type = lrb_class_of(L, 1);
    if (type && type->base)
        type = type->base;
    lua_pushstring(L, type ? type->name : luaL_typename(L, 1));
    return 1;
}

static const luaL_Reg native_functions[] = {
    {"raise", native_raise},
    {"suggest", native_suggest},
    {"type", native_type},
    {NULL, NULL},
};

static void push_features(lua_State *L)
{
    lr_render_options options = lr_render_defaults();
    options.threads = 1; /* a bad LUARAY_THREADS is for a render to report */
    lr_error error;
    if (!lr_render_resolve(&options, &error))
        lrb_raise_error(L, "luaray", &error);
    lua_createtable(L, 0, 4);
    lua_pushstring(L, options.isa);
    lua_setfield(L, -2, "isa");
    lua_pushboolean(L, lr_has_exr());
    lua_setfield(L, -2, "exr");
    lua_pushboolean(L, lr_has_denoise());
    lua_setfield(L, -2, "denoise");
    lua_pushboolean(L, lr_has_assimp());
    lua_setfield(L, -2, "assimp");
    lua_pushboolean(L, lr_has_gltf());
    lua_setfield(L, -2, "gltf");
    lua_pushboolean(L, lr_has_viewer());
    lua_setfield(L, -2, "view");
}

/* Uses only what every version of Lua has, until it knows that this is the right one. */
static void check_lua_version(lua_State *L)
{
    if (!LRB_HOST_HAS(lua_newuserdatauv) || lua_version(L) != LUA_VERSION_NUM) {
        lua_pushstring(L, "this luaray was built for " LUA_VERSION ", and this is another version: "
                          "run the script with lua" LUA_VERSION_MAJOR "." LUA_VERSION_MINOR);
        lua_error(L);
    }
    luaL_checkversion(L);
}

__attribute__((visibility("default"))) int luaopen_luaray(lua_State *L)
{
    check_lua_version(L);
    lua_newtable(L);
    int rt = lua_gettop(L);
    lua_newtable(L);
    int native = lua_gettop(L);

    lua_pushliteral(L, LR_VERSION);
    lua_setfield(L, rt, "version");
    push_features(L);
    lua_setfield(L, rt, "features");
    lrb_add_functions(L, native, native_functions);

    lrb_open_state(L, rt, native);
    lrb_open_interrupt(L);
    lrb_open_identity(L);
    lrb_open_vec3(L, rt);
    lrb_open_color(L, rt);
    lrb_open_transform(L, rt);
    lrb_open_formula(L, rt);
    lrb_open_math(L, rt);
    lrb_open_grid(L, rt);
    lrb_open_list(L);
    lrb_open_image(L, rt, native);
    lrb_open_image_files(L, rt, native);
    lrb_open_source(L);
    lrb_open_texture(L, rt);
    lrb_open_material(L, rt);
    lrb_open_shape(L, rt);
    lrb_open_spheres(L, rt);
    lrb_open_mesh(L, rt);
    lrb_open_formula_shapes(L, rt);
    lrb_open_light(L, rt);
    lrb_open_background(L, rt);
    lrb_open_scene(L, rt);
    lrb_open_camera(L, rt);
    lrb_open_render(L, rt, native);
    lrb_open_random(L, rt);
    lrb_open_terminal(L, native);
    lrb_open_viewer(L, native);
    lrb_open_system(L, native);
    lrb_run_embedded(L, rt, native);
    lua_settop(L, rt);
    return 1;
}
