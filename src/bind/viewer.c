/* native.viewer: the window that lua/luaray/view.lua runs. */
#include "bind/bind.h"
#include "bind/camera.h"
#include "bind/image.h"
#include "bind/image_files.h"
#include "bind/interrupt.h"
#include "bind/render.h"
#include "bind/scene.h"
#include "bind/vec3.h"
#include "platform/files.h"

#include <inttypes.h>

enum { SCENE = 2, CAMERA, OPTIONS, OUTPUT, SAVE, TITLE }; /* the arguments of viewer:show */

static const lrb_class viewer_class;

static lr_viewer *self(lua_State *L)
{
    lr_viewer *viewer = ((lrb_box *)lrb_self(L, &viewer_class, "view"))->handle;
    if (!viewer)
        lrb_raise(L, "view: the window is not open");
    return viewer;
}

/* native.viewer() -> a viewer whose window is not open yet */
static int viewer_new(lua_State *L)
{
    lrb_new_box(L, &viewer_class);
    return 1;
}

static lr_viewer_options read_options(lua_State *L)
{
    lr_viewer_options options = lr_viewer_defaults();
    lua_pushvalue(L, OPTIONS);
    options.render = lrb_check_render_options(L, lua_gettop(L), "view", options.render);
    lua_pushvalue(L, SAVE);
    options.save = lrb_check_save_options(L, lua_gettop(L), "view");
    options.output = lua_isnil(L, OUTPUT) ? NULL : lrb_check_string(L, OUTPUT, "view", "path");
    options.title = luaL_checkstring(L, TITLE);
    return options;
}

/* viewer:show(scene, camera, options, output, save, title): the first call opens the window */
static int viewer_show(lua_State *L)
{
    lua_settop(L, TITLE);
    lrb_check(L, SCENE, &lrb_scene_class, "view", "scene");
    lrb_opt_camera(L, CAMERA, "view");
    lr_viewer_options options = read_options(L);

    lrb_box *box = lrb_self(L, &viewer_class, "view");
    lr_scene *scene = lrb_check_scene(L, SCENE, "view");
    const lr_camera *camera = lrb_opt_camera(L, CAMERA, "view");
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    bool shown;
    if (box->handle) {
        shown = lr_viewer_update(box->handle, scene, camera, &options, &error);
    } else {
        box->handle = lr_viewer_open(scene, camera, &options, &error);
        shown = box->handle != NULL;
    }
    lrb_end_watch(&watch);
    if (!shown)
        lrb_raise_error(L, "view", &error);
    return 0;
}

static int return_event(lua_State *L, const lr_viewer_event *event)
{
    static const char *const names[] = {
        [LR_VIEWER_NOTHING] = "nothing", [LR_VIEWER_CLOSE] = "close",
        [LR_VIEWER_PICTURE] = "picture", [LR_VIEWER_CLICK] = "click",
        [LR_VIEWER_SAVED] = "saved",     [LR_VIEWER_PRINT] = "print",
        [LR_VIEWER_RELOAD] = "reload"};
    lua_settop(L, 1);
    if (event->kind == LR_VIEWER_SAVED)
        lua_pushstring(L, event->path); /* first, while no finalizer can have closed the viewer */
    if (event->kind == LR_VIEWER_PICTURE)
        lua_pushnumber(L, event->progress);
    if (event->kind == LR_VIEWER_CLICK) {
        lua_pushinteger(L, (lua_Integer)event->hit.object + 1);
        lua_pushinteger(L, (lua_Integer)event->hit.element + 1);
        lrb_push_vec3(L, event->hit.point);
        lrb_push_vec3(L, event->hit.normal);
        lua_pushnumber(L, event->hit.distance);
    }
    lua_pushstring(L, names[event->kind]);
    lua_insert(L, 2);
    return lua_gettop(L) - 1;
}

/* viewer:step() -> the name of an event and its details, or "failed" and a message */
static int viewer_step(lua_State *L)
{
    lr_viewer *viewer = self(L);
    lr_viewer_event event;
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    bool ok = lr_viewer_step(viewer, &event, &error);
    lrb_end_watch(&watch);
    if (lrb_interrupted(L, watch.before))
        lrb_raise(L, "view: interrupted!");
    if (ok)
        return return_event(L, &event);
    lua_pushliteral(L, "failed");
    lua_pushstring(L, error.message);
    return 2;
}

static int viewer_note(lua_State *L)
{
    const char *text = luaL_checkstring(L, 2);
    lr_viewer_show_note(self(L), text);
    return 0;
}

static int viewer_error(lua_State *L)
{
    const char *text = luaL_checkstring(L, 2);
    lr_viewer_show_error(self(L), text);
    return 0;
}

static int viewer_camera(lua_State *L)
{
    lr_camera camera = lr_viewer_camera(self(L));
    lrb_push_camera(L, &camera);
    return 1;
}

static int viewer_image(lua_State *L)
{
    lrb_box *box = lrb_new_box(L, &lrb_image_class);
    lr_image *picture = lr_viewer_picture(self(L));
    if (!picture)
        return 0;
    lrb_fill_image(L, box, lr_retain(picture), "view", NULL);
    return 1;
}

/* native.file_stamp(path) -> text that changes when the file is saved, or nil if there is none */
static int file_stamp(lua_State *L)
{
    lr_file_info info;
    if (lr_file_stat(luaL_checkstring(L, 1), &info) != 0 || info.kind != LR_FILE_REGULAR)
        lua_pushnil(L);
    else
        lua_pushstring(
            L, lrb_format("%" PRId64 ":%" PRIu64 ":%" PRIu64, info.modified, info.size, info.index)
                   .text);
    return 1;
}

static const luaL_Reg methods[] = {
    {"show", viewer_show},
    {"step", viewer_step},
    {"note", viewer_note},
    {"error", viewer_error},
    {"camera", viewer_camera},
    {"image", viewer_image},
    {NULL, NULL},
};

static const lrb_class viewer_class = {"viewer", .methods = methods, .boxed = true,
                                       .closable = true};

void lrb_open_viewer(lua_State *L, int native)
{
    lrb_register(L, &viewer_class);
    lrb_add_functions(L, native,
                      (const luaL_Reg[]){{"viewer", viewer_new}, {"file_stamp", file_stamp}, {0}});
}
