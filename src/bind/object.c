#include "bind/object.h"

#include "base/vec3.h"
#include "bind/identity.h"

void lrb_object_defaults(int kind, void *definition)
{
    *(lrb_object_def *)definition = (lrb_object_def){.core = lr_object_defaults(kind)};
}

void lrb_object_load(const lrb_box *box, void *definition)
{
    lrb_object_def *def = definition;
    def->core = *lr_object_definition(box->handle);
    def->has_transform = def->core.transform != NULL;
    def->has_transform2 = def->core.transform2 != NULL;
    if (def->core.transform)
        def->transform = *def->core.transform;
    if (def->core.transform2)
        def->transform2 = *def->core.transform2;
}

bool lrb_object_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    (void)edit;
    lrb_object_def *def = definition;
    def->core.transform = def->has_transform ? &def->transform : NULL;
    def->core.transform2 = def->has_transform2 ? &def->transform2 : NULL;
    if (box->handle)
        return lr_object_update(box->handle, &def->core, error);
    box->handle = lr_object_create(&def->core, error);
    return box->handle != NULL;
}

LRB_CHECK_DEFINITION(lrb_object_def);
const lrb_record lrb_object_record = {
    .defaults = lrb_object_defaults, .load = lrb_object_load, .commit = lrb_object_commit};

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

static int shape_bounds(lua_State *L)
{
    const lrb_box *box = lrb_self(L, &lrb_shape_class, "shape:bounds");
    lr_bounds bounds;
    lr_error error;
    if (!lr_object_bounds(box->handle, &bounds, &error))
        lrb_raise_error(L, "shape:bounds", &error);
    return lrb_return_bounds(L, bounds);
}

static int kind_of(const void *handle)
{
    return (int)lr_object_definition(handle)->kind;
}

static const luaL_Reg shape_methods[] = {{"bounds", shape_bounds}, {NULL, NULL}};

const lrb_class lrb_shape_class = {"shape", .methods = shape_methods, .kind_of = kind_of,
                                   .boxed = true};
const lrb_class lrb_light_class = {"light", .kind_of = kind_of, .boxed = true};

void lrb_identify_object(lua_State *L, lr_object *object)
{
    bool is_light = object && lrb_class_of_kind(L, &lrb_light_class, kind_of(object));
    lrb_identify(L, is_light ? &lrb_light_class : &lrb_shape_class, object);
}
