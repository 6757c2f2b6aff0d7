/* rt.load_scene, and the file that it returns. */
#include "bind/camera.h"
#include "bind/identity.h"
#include "bind/interrupt.h"
#include "bind/model.h"
#include "bind/object.h"
#include "bind/scene.h"

#include <string.h>

/* The first six are the fields of those names. Scripts can edit their lists, so posing finds the
 * cameras in one of its own. */
enum {
    SLOT_SCENE = 1,
    SLOT_ROOT,
    SLOT_CAMERAS,
    SLOT_LIGHTS,
    SLOT_MATERIALS,
    SLOT_ANIMATIONS,
    SLOT_OWN_CAMERAS
};
enum { BYTES_PER_PRIMITIVE = 100 };

static const lrb_class file_class;

/* Call it again after anything that can run Lua code, which could close the file. */
static const lr_scene_file_info *describe(lua_State *L, const char *function)
{
    return lr_scene_file_describe(((lrb_box *)lrb_self(L, &file_class, function))->handle);
}

/* Pushes the fields that aim a camera. */
static void push_aim(lua_State *L, lr_camera camera)
{
    lua_createtable(L, 0, 3);
    lrb_push_vec3(L, camera.lookfrom);
    lua_setfield(L, -2, "lookfrom");
    lrb_push_vec3(L, camera.lookat);
    lua_setfield(L, -2, "lookat");
    lrb_push_vec3(L, camera.vup);
    lua_setfield(L, -2, "vup");
}

/* ---- Loading. The file is at index 1, where no script can reach it yet. ---- */

static int construct(lua_State *L)
{
    return lrb_construct(L, lua_touserdata(L, lua_upvalueindex(1)));
}

/* Replaces the table of fields on top of the stack with a new object. */
static void make(lua_State *L, const lrb_class *type)
{
    lua_pushlightuserdata(L, (void *)type);
    lua_pushcclosure(L, construct, 1);
    lua_insert(L, -2);
    lua_call(L, 1, 1);
}

static void push_camera(lua_State *L, const lr_scene_file_info *info, size_t i)
{
    const lr_camera *camera = &info->cameras[i].camera;
    push_aim(L, *camera);
    bool flat = camera->projection == LR_ORTHOGRAPHIC;
    lua_pushstring(L, flat ? "orthographic" : "perspective");
    lua_setfield(L, -2, "projection");
    lua_pushnumber(L, flat ? camera->view_height : camera->vfov);
    lua_setfield(L, -2, flat ? "view_height" : "vfov");
    make(L, &lrb_camera_class);
}

static void push_same_camera(lua_State *L, const lr_scene_file_info *info, size_t i)
{
    (void)info;
    lua_getiuservalue(L, 1, SLOT_OWN_CAMERAS);
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    lua_remove(L, -2);
}

static void push_light(lua_State *L, const lr_scene_file_info *info, size_t i)
{
    lua_pushnil(L);
    lrb_identify_object(L, info->lights[i]);
}

static void push_material(lua_State *L, const lr_scene_file_info *info, size_t i)
{
    lua_pushnil(L);
    lrb_identify(L, &lrb_material_class, info->materials[i]);
}

static void push_animation(lua_State *L, const lr_scene_file_info *info, size_t i)
{
    lua_createtable(L, 0, 2);
    lua_pushstring(L, info->animations[i].name);
    lua_setfield(L, -2, "name");
    lua_pushnumber(L, info->animations[i].duration);
    lua_setfield(L, -2, "duration");
}

static void fill_list(lua_State *L, int slot, const lr_scene_file_info *info, size_t count,
                      void (*push)(lua_State *, const lr_scene_file_info *, size_t))
{
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) {
        push(L, info, i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setiuservalue(L, 1, slot);
}

/* A script's scene lists the userdata of its objects, so it is made as a script would make it. */
static void fill_scene(lua_State *L, const lr_scene_file_info *info)
{
    lua_newtable(L);
    make(L, &lrb_scene_class);
    for (size_t i = 0; i <= info->light_count; i++) {
        lua_getfield(L, -1, "add");
        lua_pushvalue(L, -2);
        if (i == 0)
            lua_getiuservalue(L, 1, SLOT_ROOT);
        else
            push_light(L, info, i - 1);
        lua_call(L, 2, 0);
    }
    lua_setiuservalue(L, 1, SLOT_SCENE);
}

static void *load_file(const char *path, const lr_model_options *options, lr_error *error)
{
    return lr_scene_file_load(path, options, error);
}

typedef struct {
    lr_model_options options;
} load_def;

static const lrb_field load_fields[] = {LRB_MODEL_FIELDS(load_def), {0}};

static int load_scene(lua_State *L)
{
    lrb_limit_arguments(L, "load_scene", 2);
    const char *path = lrb_check_string(L, 1, "load_scene", "path");
    load_def def = {lr_model_defaults()};
    lrb_read_options(L, 2, "load_scene", load_fields, &def);
    lrb_box *box = lrb_new_box(L, &file_class);
    lrb_load_into(L, box, "load_scene", load_file, path, def.options);
    lua_insert(L, 1);

    const lr_scene_file_info *info = lr_scene_file_describe(box->handle);
    lua_pushnil(L);
    lrb_identify_object(L, info->root);
    lua_setiuservalue(L, 1, SLOT_ROOT);
    fill_list(L, SLOT_OWN_CAMERAS, info, info->camera_count, push_camera);
    fill_list(L, SLOT_CAMERAS, info, info->camera_count, push_same_camera);
    fill_list(L, SLOT_LIGHTS, info, info->light_count, push_light);
    fill_list(L, SLOT_MATERIALS, info, info->material_count, push_material);
    fill_list(L, SLOT_ANIMATIONS, info, info->animation_count, push_animation);
    fill_scene(L, info);
    lrb_charge(L, box, info->primitive_count * BYTES_PER_PRIMITIVE);
    lua_settop(L, 1);
    return 1;
}

/* ---- Methods ---- */

static int file_find(lua_State *L)
{
    const lrb_box *box = lrb_self(L, &file_class, "file:find");
    lrb_limit_arguments(L, "file:find", 2);
    const lr_scene_file_info *info = lr_scene_file_describe(box->handle);
    lr_found found = lr_scene_file_find(box->handle, lrb_check_string(L, 2, "file:find", "name"));
    lua_pushnil(L);
    if (found.camera)
        push_same_camera(L, info, (size_t)(found.camera - info->cameras));
    else if (found.material)
        lrb_identify(L, &lrb_material_class, found.material);
    else
        lrb_identify_object(L, found.object);
    return 1;
}

static _Noreturn void raise_unknown_animation(lua_State *L, int index)
{
    lua_newtable(L);
    for (size_t i = 0; i < describe(L, "file:pose")->animation_count; i++) {
        const char *name = describe(L, "file:pose")->animations[i].name;
        if (name) {
            lua_pushstring(L, name);
            lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
        }
    }
    if (lua_rawlen(L, -1) == 0)
        lrb_raise(L, "file:pose: unknown animation %s (none has a name)", lrb_show(L, index).text);
    lrb_raise_unknown(L, index, "file:pose", "animation");
}

static size_t check_animation(lua_State *L, int index)
{
    const lr_scene_file_info *info = describe(L, "file:pose");
    if (info->animation_count == 0)
        lrb_raise(L, "file:pose: the file has no animations, got %s", lrb_show(L, index).text);
    if (lua_type(L, index) == LUA_TNUMBER)
        return (size_t)lrb_check_range(L, index, "file:pose", "animation", 1,
                                       (int)info->animation_count) -
               1;
    if (lua_type(L, index) != LUA_TSTRING)
        lrb_raise_expected(L, index, "file:pose", "animation",
                           "an index, a name or a list of them");
    const char *name = lrb_check_string(L, index, "file:pose", "animation");
    for (size_t i = 0; i < info->animation_count; i++)
        if (info->animations[i].name && strcmp(info->animations[i].name, name) == 0)
            return i;
    raise_unknown_animation(L, index);
}

/* Reads argument 3 into memory that it pushes. */
static const size_t *push_animations(lua_State *L, size_t *count)
{
    bool is_list = lua_istable(L, 3);
    if (is_list)
        *count =
            lrb_check_list(L, 3, "file:pose", "animation", "an index, a name or a list of them");
    else
        *count = !lua_isnil(L, 3) || describe(L, "file:pose")->animation_count > 0;
    size_t *animations = lua_newuserdatauv(L, *count * sizeof *animations, 0);
    for (size_t i = 0; i < *count; i++) {
        if (is_list)
            lua_rawgeti(L, 3, (lua_Integer)i + 1);
        else
            lua_pushvalue(L, 3);
        animations[i] = lua_isnil(L, 3) ? 0 : check_animation(L, lua_gettop(L));
        lua_pop(L, 1);
    }
    return animations;
}

static void move_cameras(lua_State *L)
{
    for (size_t i = 0; i < describe(L, "file:pose")->camera_count; i++) {
        const lr_scene_file_info *info = describe(L, "file:pose");
        lr_file_camera source = info->cameras[i];
        if (!source.moves)
            continue;
        push_same_camera(L, info, i);
        lua_getfield(L, -1, "set");
        lua_insert(L, -2);
        push_aim(L, source.camera);
        lua_call(L, 2, 0);
    }
}

static int file_pose(lua_State *L)
{
    describe(L, "file:pose");
    lrb_limit_arguments(L, "file:pose", 3);
    double time = lrb_check_number(L, 2, "file:pose", "time");
    size_t count;
    const size_t *animations = push_animations(L, &count);
    const lrb_box *box = lrb_self(L, &file_class, "file:pose");
    lrb_state_of(L)->edits++;
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    bool ok = lr_scene_file_pose(box->handle, time, animations, count, &error);
    lrb_end_watch(&watch);
    if (!ok)
        lrb_raise_error(L, "file:pose", &error);
    move_cameras(L);
    lua_settop(L, 1);
    return 1;
}

/* ---- The class ---- */

static void get_slot(lua_State *L, const lrb_field *field)
{
    lua_getiuservalue(L, 1, (int)(field - file_class.fields) + SLOT_SCENE);
}

static void get_aspect(lua_State *L, const lrb_field *field)
{
    (void)field;
    const lr_scene_file_info *info = describe(L, "file");
    if (info->camera_count > 0 && info->cameras[0].aspect > 0)
        lua_pushnumber(L, info->cameras[0].aspect);
    else
        lua_pushnil(L);
}

static const lrb_field fields[] = {
    {"scene", .get = get_slot},     {"root", .get = get_slot},
    {"cameras", .get = get_slot},   {"lights", .get = get_slot},
    {"materials", .get = get_slot}, {"animations", .get = get_slot},
    {"aspect", .get = get_aspect},  {0},
};

static const luaL_Reg methods[] = {{"find", file_find}, {"pose", file_pose}, {NULL, NULL}};

static const lrb_class file_class = {"scene_file",  .methods = methods,        .fields = fields,
                                     .boxed = true, .slots = SLOT_OWN_CAMERAS, .closable = true};

void lrb_open_scene_file(lua_State *L, int rt)
{
    lrb_register(L, &file_class);
    lua_pushcfunction(L, load_scene);
    lua_setfield(L, rt, "load_scene");
}
