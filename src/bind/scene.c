#include "bind/scene.h"

#include "base/vec3.h"
#include "bind/background.h"
#include "bind/formula/formula.h"
#include "bind/interrupt.h"
#include "bind/object.h"
#include "scene/object_list.h"

/* The entries are a table that keeps the userdata alive, slot for slot with the core's list. */
enum { SLOT_ENTRIES = 1, SLOT_PROBE, SLOT_BACKGROUND };
enum { PROBE_BYTES_PER_OBJECT = 128 };

typedef struct {
    lrb_box box;
    uint64_t edits, pixel_edits; /* the state's counts when the probe was made */
    size_t count;                /* the objects that it holds */
} probe_box;

static const lrb_class probe_class = {"probe", .boxed = true};

static lr_scene *self(lua_State *L, const char *function)
{
    return ((lrb_box *)lrb_self(L, &lrb_scene_class, function))->handle;
}

/* Pushes the entries of the scene at index 1, and returns that scene. */
static lr_scene *push_entries(lua_State *L, const char *function)
{
    lr_scene *scene = self(L, function);
    if (lua_getiuservalue(L, 1, SLOT_ENTRIES) == LUA_TTABLE)
        return scene;
    lua_pop(L, 1);
    lua_newtable(L);
    scene = self(L, function);
    if (lr_scene_count(scene) == 0) /* unless a finalizer has just added to it */
        lua_setiuservalue(L, 1, SLOT_ENTRIES);
    else
        lua_pop(L, 1);
    lua_getiuservalue(L, 1, SLOT_ENTRIES);
    return scene;
}

/* ---- Fields ---- */

static void prepare_background(lua_State *L, const lrb_given *given)
{
    lrb_record_formula(L, given, LRB_GIVES_COLOR);
}

static void store_background(lua_State *L, const lrb_given *given, void *member)
{
    lr_background *background = member;
    if (lrb_test(L, given->index, &lrb_background_class)) {
        *background = *lrb_background_of(
            lrb_check(L, given->index, &lrb_background_class, given->function, "background"));
        return;
    }
    if (lrb_to_formula(L, given->index)) {
        *background = lr_background_defaults(LR_BACKGROUND_FORMULA);
        background->formula = lrb_to_formula(L, given->index);
        return;
    }
    int type = lua_type(L, given->index);
    if (type != LUA_TNUMBER && type != LUA_TSTRING && type != LUA_TTABLE &&
        !lrb_test(L, given->index, &lrb_vec3_class))
        lrb_raise_expected(L, given->index, given->function, "background",
                           "a colour, a function of the direction, or one of rt.background");
    *background = lr_scene_defaults().background;
    background->bottom = lrb_check_color(L, given->index, given->function, "background");
    background->top = background->bottom;
}

/* A uniform background reads back as a colour. The default sky gets its userdata when it is first
 * asked for. */
static void push_background(lua_State *L, const void *member)
{
    const lr_background *background = member;
    if (background->kind == LR_BACKGROUND_FORMULA)
        lrb_push_formula_source(L, background->formula);
    if (!lua_isnil(L, -1))
        return;
    if (vec3_equal(background->bottom, background->top)) {
        lrb_push_vec3(L, background->top);
        return;
    }
    lrb_push_default_background(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, SLOT_BACKGROUND);
}

static const lrb_kind lrb_background_kind = {sizeof(lr_background), prepare_background,
                                             store_background, push_background, .keeps = true};

static void scene_defaults(int kind, void *definition)
{
    (void)kind;
    *(lr_scene_def *)definition = lr_scene_defaults();
}

static void scene_load(const lrb_box *box, void *definition)
{
    *(lr_scene_def *)definition = *lr_scene_definition(box->handle);
}

static bool scene_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    (void)edit;
    if (box->handle)
        return lr_scene_update(box->handle, definition, error);
    box->handle = lr_scene_create(definition, error);
    return box->handle != NULL;
}

lr_scene *lrb_check_scene(lua_State *L, int index, const char *function)
{
    lr_scene *scene = lrb_check_handle(L, index, &lrb_scene_class, function, "scene");
    lua_getiuservalue(L, index, SLOT_BACKGROUND);
    const lrb_box *background = lrb_test(L, -1, &lrb_background_class);
    lua_pop(L, 1);
    if (background && !background->closed) {
        lr_scene_def def = *lr_scene_definition(scene);
        def.background = *lrb_background_of(background);
        lr_error error;
        if (!lr_scene_update(scene, &def, &error))
            lrb_raise_error(L, function, &error);
    }
    return scene;
}

/* ---- Entries ---- */

static void check_entry(lua_State *L, int index, const char *function)
{
    const lrb_class *type = lrb_class_of(L, index);
    if (!type || (type->base != &lrb_shape_class && type->base != &lrb_light_class))
        lrb_raise_expected(L, index, function, lrb_format("argument %d", index - 1).text,
                           "a shape or a light");
    if (((lrb_box *)lua_touserdata(L, index))->closed)
        lrb_raise(L, "%s: argument %d is a closed %s", function, index - 1, type->name);
}

static lr_object *object_at(lua_State *L, int index)
{
    return ((lrb_box *)lua_touserdata(L, index))->handle;
}

/* Positions count from 1. Pushes nil beyond either end. */
static void push_entry(lua_State *L, lua_Integer position, const char *function)
{
    lr_scene *scene = push_entries(L, function);
    lr_object *object = lr_scene_object(scene, (size_t)position - 1);
    size_t slot = object ? lr_list_slot(lr_scene_list(scene), (size_t)position - 1) : SIZE_MAX;
    lua_rawgeti(L, -1, slot == SIZE_MAX ? 0 : (lua_Integer)slot + 1);
    lrb_identify_object(L, object);
}

/* Removes an object from the scene, and from its entries, which are on top of the stack. A hole
 * there is `false`, since nil would push the table's tail into its hash part. */
static void remove_slot(lua_State *L, lr_scene *scene, size_t slot)
{
    const lr_object_list *list = lr_scene_list(scene);
    lua_Integer count = (lua_Integer)list->slots.count, kept = 0;
    lr_scene_remove(scene, lr_list_index(list, slot));
    lua_pushboolean(L, false);
    lua_rawseti(L, -2, (lua_Integer)slot + 1);
    for (lua_Integer i = 1; !list->holes && i <= count; i++) {
        bool is_hole = lua_rawgeti(L, -1, i) == LUA_TBOOLEAN;
        lua_pushboolean(L, false);
        lua_rawseti(L, -3, i);
        if (is_hole)
            lua_pop(L, 1);
        else
            lua_rawseti(L, -2, ++kept);
    }
}

static void drop_probe(lua_State *L)
{
    lua_getiuservalue(L, 1, SLOT_PROBE);
    probe_box *probe = lua_touserdata(L, -1);
    if (probe && !probe->box.closed)
        lrb_close(L, &probe->box);
    lua_pop(L, 1);
}

/* Adds all of its arguments or none. */
static int scene_add(lua_State *L)
{
    int last = lua_gettop(L);
    lr_scene *scene = push_entries(L, "scene:add");
    const lr_object_list *list = lr_scene_list(scene);
    size_t count = lr_scene_count(scene), written = list->slots.count;
    for (int i = 2; i <= last; i++)
        check_entry(L, i, "scene:add");
    for (int i = 2; i <= last; i++) {
        lua_pushvalue(L, i);
        lua_rawseti(L, -2, (lua_Integer)++written);
    }
    for (int i = 2; i <= last; i++) {
        lr_error error;
        if (!lr_scene_add(scene, object_at(L, i), &error)) {
            for (; written > list->slots.count; written--) {
                lua_pushboolean(L, false);
                lua_rawseti(L, -2, (lua_Integer)written);
            }
            while (lr_scene_count(scene) > count)
                remove_slot(L, scene, lr_list_slot(list, count));
            lrb_raise_error(L, "scene:add", &error);
        }
    }
    lua_settop(L, last);
    return last - 1;
}

static int scene_remove(lua_State *L)
{
    self(L, "scene:remove");
    lrb_limit_arguments(L, "scene:remove", 2);
    lr_scene *scene = push_entries(L, "scene:remove");
    check_entry(L, 2, "scene:remove");
    size_t slot = lr_list_find_object(lr_scene_list(scene), object_at(L, 2));
    if (slot != SIZE_MAX) {
        remove_slot(L, scene, slot);
        drop_probe(L);
    }
    lua_pushboolean(L, slot != SIZE_MAX);
    return 1;
}

static int scene_clear(lua_State *L)
{
    lr_scene_clear(self(L, "scene:clear"));
    drop_probe(L);
    lua_pushnil(L);
    lua_setiuservalue(L, 1, SLOT_ENTRIES);
    return 0;
}

static int scene_find(lua_State *L)
{
    self(L, "scene:find");
    const char *name = lrb_check_string(L, 2, "scene:find", "name");
    lr_object_list *list = lr_scene_list(self(L, "scene:find"));
    size_t slot = lr_list_find_name(list, name, lrb_state_of(L)->renames);
    push_entry(L, slot == SIZE_MAX ? 0 : (lua_Integer)lr_list_index(list, slot) + 1, "scene:find");
    return 1;
}

static int scene_item(lua_State *L)
{
    push_entry(L, lua_tointeger(L, 2), "scene");
    return 1;
}

static int scene_len(lua_State *L)
{
    lua_pushinteger(L, (lua_Integer)lr_scene_count(self(L, "scene")));
    return 1;
}

lr_bounds lrb_check_bounds(lua_State *L, int index, const char *function)
{
    bool is_scene = lrb_test(L, index, &lrb_scene_class) != NULL;
    if (!is_scene && !lrb_test(L, index, &lrb_shape_class))
        lrb_raise_expected(L, index, function, "target", "a shape or a scene");
    const lrb_class *type = is_scene ? &lrb_scene_class : &lrb_shape_class;
    void *handle = lrb_check_handle(L, index, type, function, "target");
    lr_bounds bounds;
    lr_error error;
    if (!(is_scene ? lr_scene_bounds(handle, &bounds, &error)
                   : lr_object_bounds(handle, &bounds, &error)))
        lrb_raise_error(L, function, &error);
    return bounds;
}

static int scene_bounds(lua_State *L)
{
    self(L, "scene:bounds");
    return lrb_return_bounds(L, lrb_check_bounds(L, 1, "scene:bounds"));
}

/* ---- Ray queries ---- */

/* Makes the probe, or takes the scene's new objects into it. */
static void prepare_probe(lua_State *L, probe_box *probe)
{
    const lr_scene *scene = self(L, "scene:hit");
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    bool prepared = probe->box.handle
                        ? lr_probe_extend(probe->box.handle, scene, &error)
                        : (probe->box.handle = lr_probe_create(scene, &error)) != NULL;
    lrb_end_watch(&watch);
    if (!prepared)
        lrb_raise_error(L, "scene:hit", &error);
    probe->count = lr_scene_count(scene);
}

/* Pushes the box of a probe that is up to date. */
static probe_box *push_probe(lua_State *L)
{
    const lrb_state *state = lrb_state_of(L);
    lua_getiuservalue(L, 1, SLOT_PROBE);
    probe_box *probe = lua_touserdata(L, -1);
    if (probe && !probe->box.closed && probe->edits == state->edits &&
        (probe->pixel_edits == state->pixel_edits || !lr_probe_reads_images(probe->box.handle))) {
        if (probe->count != lr_scene_count(self(L, "scene:hit")))
            prepare_probe(L, probe);
        probe->pixel_edits = state->pixel_edits;
        return probe;
    }
    if (probe)
        lrb_close(L, &probe->box);
    probe = lrb_new(L, &probe_class, sizeof *probe, 0);
    prepare_probe(L, probe);
    probe->edits = state->edits;
    probe->pixel_edits = state->pixel_edits;
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, SLOT_PROBE);
    return probe;
}

static double opt_distance(lua_State *L, int index, const char *field, double otherwise)
{
    if (lua_isnil(L, index))
        return otherwise;
    if (lua_type(L, index) == LUA_TNUMBER && lua_tonumber(L, index) == otherwise)
        return otherwise; /* math.huge is a fine max */
    return lrb_check_number(L, index, "scene:hit", field);
}

/* The object that was hit is on top of the stack. */
static void push_hit(lua_State *L, const lr_hit *hit)
{
    lua_createtable(L, 0, 6);
    lua_insert(L, -2);
    lua_setfield(L, -2, "object");
    lua_pushnumber(L, hit->distance);
    lua_setfield(L, -2, "distance");
    lrb_push_vec3(L, hit->point);
    lua_setfield(L, -2, "point");
    lrb_push_vec3(L, hit->normal);
    lua_setfield(L, -2, "normal");
    lua_pushinteger(L, (lua_Integer)hit->element + 1);
    lua_setfield(L, -2, "element");
    lua_pushboolean(L, hit->front_face);
    lua_setfield(L, -2, "front_face");
}

static int scene_hit(lua_State *L)
{
    self(L, "scene:hit");
    lrb_limit_arguments(L, "scene:hit", 5);
    lr_vec3 origin = lrb_check_vec3(L, 2, "scene:hit", "origin");
    lr_vec3 direction = lrb_check_vec3(L, 3, "scene:hit", "direction");
    if (vec3_max_abs(direction) == 0)
        lrb_raise(L, "scene:hit: direction must not be zero");
    double min = opt_distance(L, 4, "min", 0), max = opt_distance(L, 5, "max", INFINITY);
    if (min < 0)
        lrb_raise_expected(L, 4, "scene:hit", "min", "at least 0");

    probe_box *probe = push_probe(L);
    size_t bytes = lr_scene_count(self(L, "scene:hit")) * PROBE_BYTES_PER_OBJECT;
    lr_hit hit;
    if (lr_probe_hit(probe->box.handle, origin, direction, min, max, &hit)) {
        push_entry(L, (lua_Integer)hit.object + 1, "scene:hit");
        push_hit(L, &hit);
    } else {
        lua_pushnil(L);
    }
    if (!probe->box.closed && probe->box.charged <= bytes / 2)
        lrb_charge(L, &probe->box, bytes);
    return 1;
}

/* ---- The class ---- */

LRB_CHECK_DEFINITION(lr_scene_def);
static const lrb_record record = {
    .defaults = scene_defaults, .load = scene_load, .commit = scene_commit};

static const lrb_field fields[] = {
    {LRB_FIELD("background", background, lr_scene_def, background)},
    {LRB_FIELD("ambient", color, lr_scene_def, ambient)},
    {0},
};

static const luaL_Reg methods[] = {
    {"add", scene_add},   {"remove", scene_remove}, {"clear", scene_clear},
    {"find", scene_find}, {"bounds", scene_bounds}, {"hit", scene_hit},
    {NULL, NULL},
};

static const luaL_Reg metamethods[] = {{"__len", scene_len}, {NULL, NULL}};

const lrb_class lrb_scene_class = {
    "scene",           .methods = methods, .metamethods = metamethods,   .fields = fields,
    .record = &record, .item = scene_item, .slots = SLOT_BACKGROUND - 1, .boxed = true,
    .closable = true};

void lrb_open_scene(lua_State *L, int rt)
{
    lrb_register(L, &probe_class);
    lrb_add_constructor(L, rt, &lrb_scene_class);
}
