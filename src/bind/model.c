#include "bind/model.h"

#include "bind/interrupt.h"
#include "bind/object.h"

typedef struct {
    lua_State *L;
    bool failed; /* the handler's error is on top of the stack */
} warning_relay;

static void relay_warning(void *user, const char *message)
{
    warning_relay *relay = user;
    relay->failed = relay->failed || !lrb_warn(relay->L, message);
}

void lrb_load_into(lua_State *L, lrb_box *box, const char *function, lrb_model_loader *load,
                   const char *path, lr_model_options options)
{
    warning_relay relay = {L, false};
    options.warnings = (lr_warnings){relay_warning, &relay};
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    box->handle = load(path, &options, &error);
    lrb_end_watch(&watch);
    if (relay.failed) {
        lrb_close(L, box);
        lua_error(L);
    }
    if (!box->handle)
        lrb_raise_error(L, function, &error);
}

typedef struct {
    union {
        lrb_object_def object;
        lrb_definition whole; /* a mesh's or a sphere set's */
    };
    lr_model_options options;
} model_def;

static const lrb_field model_fields[] = {LRB_MODEL_FIELDS(model_def), LRB_SHAPE_FIELDS, {0}};

/* Owns the object until its kind, and so its class, is known. */
static const lrb_class loaded_class = {"model", .boxed = true};

static void *load_object(const char *path, const lr_model_options *options, lr_error *error)
{
    return lr_model_load_object(path, options, error);
}

/* A point cloud that is far from zero comes with a transform, to which the script's are added. */
static void keep_offset(const lrb_edit *edit, const lr_transform *offset, lrb_object_def *def)
{
    if (offset && lrb_edit_sets(edit, "transform"))
        def->transform = lr_compose(&def->transform, offset);
    if (offset && lrb_edit_sets(edit, "transform2"))
        def->transform2 = lr_compose(&def->transform2, offset);
}

static int load_model(lua_State *L)
{
    lrb_limit_arguments(L, "load_model", 2);
    const char *path = lrb_check_string(L, 1, "load_model", "path");
    lrb_edit edit;
    model_def def = {.options = lr_model_defaults()};
    lrb_begin_edit(L, &edit, "load_model", model_fields);
    lrb_gather(L, &edit, 2);
    lrb_store(L, &edit, &def);

    lrb_box *loaded = lrb_new_box(L, &loaded_class);
    lrb_load_into(L, loaded, "load_model", load_object, path, def.options);
    const lr_object_def *core = lr_object_definition(loaded->handle);
    const lrb_class *type = lrb_class_of_kind(L, &lrb_shape_class, (int)core->kind);
    lrb_box *box = lrb_new_record(L, type);
    box->handle = lr_retain(loaded->handle);
    lrb_close(L, loaded);

    type->record->load(box, &def.whole);
    lrb_store(L, &edit, &def); /* again, for Lua code has run since */
    keep_offset(&edit, core->transform, &def.object);
    lrb_commit(L, lua_gettop(L), type, &edit, &def.whole);
    return 1;
}

void lrb_open_model(lua_State *L, int rt)
{
    lrb_register(L, &loaded_class);
    lua_pushcfunction(L, load_model);
    lua_setfield(L, rt, "load_model");
}
