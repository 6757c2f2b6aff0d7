/* The analytic shapes, groups and instances. */
#include "base/vec3.h"
#include "bind/list.h"
#include "bind/object.h"

/* ---- A group's members ---- */

typedef struct {
    lr_object *const *members;
    size_t count;
} group_members;

_Static_assert(sizeof(group_members) == sizeof((lr_object_def){0}.group), "mirrors the core's");

static void prepare_members(lua_State *L, const lrb_given *given)
{
    const lrb_list *list = lrb_test(L, given->index, &lrb_list_class);
    if (list && list->array.layout == LRB_OBJECTS)
        return;
    size_t count =
        lrb_check_list(L, given->index, given->function, given->field->name, "a list of shapes");
    lua_newtable(L);
    for (size_t i = 1; i <= count; i++) {
        if (lua_rawgeti(L, given->index, (lua_Integer)i) == LUA_TNIL)
            lrb_raise_expected(L, -1, given->function, lrb_format("shapes[%zu]", i).text,
                               "a shape");
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    lrb_new_list(L, LRB_OBJECTS, count, count * sizeof(lr_object *));
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, 1);
    lua_replace(L, given->index);
}

static void store_members(lua_State *L, const lrb_given *given, void *member)
{
    lrb_list *list = lrb_check(L, given->index, &lrb_list_class, given->function, "shapes");
    lr_object **handles = (lr_object **)list->storage;
    lua_getiuservalue(L, given->index, 1);
    for (size_t i = 0; i < list->array.count; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        const lrb_box *box = lrb_test(L, -1, &lrb_shape_class);
        if (!box || box->closed)
            box = lrb_check(L, -1, &lrb_shape_class, given->function,
                            lrb_format("shapes[%zu]", i + 1).text);
        handles[i] = box->handle;
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    *(group_members *)member = (group_members){handles, list->array.count};
}

static void push_members(lua_State *L, const void *member)
{
    (void)member;
    if (lua_isnil(L, -1))
        lrb_new_list(L, LRB_OBJECTS, 0, 0);
}

static const lrb_kind lrb_members_kind = {sizeof(group_members), prepare_members, store_members,
                                          push_members, .keeps = true};

/* ---- The shapes ---- */

#define FIELD LRB_OBJECT_FIELD

static const lrb_field sphere_fields[] = {
    {FIELD("center", vec3, sphere.center), .required = true},
    {FIELD("radius", number, sphere.radius), .required = true},
    {FIELD("center2", vec3, sphere.center2), .flag = offsetof(lrb_object_def, core.sphere.moves)},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field plane_fields[] = {
    {FIELD("point", vec3, plane.point)},
    {FIELD("normal", vec3, plane.normal)},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field quad_fields[] = {
    {FIELD("corner", vec3, quad.corner), .required = true},
    {FIELD("u", vec3, quad.u), .required = true},
    {FIELD("v", vec3, quad.v), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field box_fields[] = {
    {FIELD("min", vec3, box.min), .required = true},
    {FIELD("max", vec3, box.max), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field disk_fields[] = {
    {FIELD("center", vec3, disk.center), .required = true},
    {FIELD("normal", vec3, disk.normal)},
    {FIELD("radius", number, disk.radius), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field cylinder_fields[] = {
    {FIELD("from", vec3, cylinder.from), .required = true},
    {FIELD("to", vec3, cylinder.to), .required = true},
    {FIELD("radius", number, cylinder.radius), .required = true},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field group_fields[] = {
    {FIELD("shapes", members, group)},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_field instance_fields[] = {
    {FIELD("shape", handle, instance), .required = true, .holds = &lrb_shape_class},
    LRB_SHAPE_FIELDS,
    {0},
};

int lrb_return_bounds(lua_State *L, lr_bounds bounds)
{
    if (bounds_is_empty(bounds)) {
        lua_pushnil(L);
        return 1;
    }
    lrb_push_vec3(L, bounds.min);
    lrb_push_vec3(L, bounds.max);
    return 2;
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

static int shape_bounds(lua_State *L)
{
    lrb_self(L, &lrb_shape_class, "shape:bounds");
    return lrb_return_bounds(L, lrb_check_bounds(L, 1, "shape:bounds"));
}

static const luaL_Reg methods[] = {{"bounds", shape_bounds}, {NULL, NULL}};

#define SHAPE(name, kind_)                                                                         \
#name, .base = &lrb_shape_class, .fields = name##_fields, .record = &lrb_object_record,        \
           .kind = (kind_), .boxed = true

static const lrb_class classes[] = {
    {SHAPE(sphere, LR_SPHERE), .positional = LRB_NAMES("center", "radius", "material")},
    {SHAPE(plane, LR_PLANE)},
    {SHAPE(quad, LR_QUAD)},
    {SHAPE(box, LR_BOX)},
    {SHAPE(disk, LR_DISK)},
    {SHAPE(cylinder, LR_CYLINDER)},
    {SHAPE(group, LR_GROUP), .positional = LRB_NAMES("shapes")},
    {SHAPE(instance, LR_INSTANCE), .positional = LRB_NAMES("shape", "transform", "material")},
};

static const lrb_class *class_of(const void *handle)
{
    int kind = (int)lr_object_definition(handle)->kind;
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        if (classes[i].kind == kind)
            return &classes[i];
    }
    return kind == LR_MESH ? &lrb_mesh_class : &lrb_spheres_class;
}

const lrb_class lrb_shape_class = {"shape", .methods = methods, .class_of = class_of,
                                   .boxed = true};

void lrb_open_shape(lua_State *L, int rt)
{
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        lrb_add_constructor(L, rt, &classes[i]);
}
