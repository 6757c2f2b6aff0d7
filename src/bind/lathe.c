/* rt.lathe, which makes a mesh. */
#include "bind/bulk.h"
#include "bind/interrupt.h"
#include "bind/object.h"
#include "bind/shape.h"

typedef struct {
    lrb_object_def object;
    lrb_array profile;
    lr_lathe_def lathe;
    lr_choice smooth;
} lathe_def;

/* The fields after these are assigned to the finished mesh. */
enum { OWN_FIELDS = 2 };

static const lrb_field fields[] = {
    {LRB_FIELD("profile", uvs, lathe_def, profile), .required = true},
    {LRB_FIELD("segments", integer, lathe_def, lathe.segments), .min = 3,
     .max = LR_MAX_LATHE_SEGMENTS},
    {LRB_FIELD("smooth", automatic, lathe_def, smooth)},
    LRB_SHAPE_FIELDS,
    {0},
};

static int lathe(lua_State *L)
{
    lrb_edit edit;
    lrb_limit_arguments(L, "lathe", 1);
    lrb_begin_edit(L, &edit, "lathe", fields);
    lrb_gather(L, &edit, 1);
    lrb_check_required(L, &edit);
    lrb_box *box = lrb_new_record(L, &lrb_mesh_class);
    int self = lua_gettop(L);

    lathe_def def = {.lathe = lr_lathe_defaults()};
    lrb_store(L, &edit, &def);
    def.lathe.profile = def.profile.items;
    def.lathe.count = def.profile.count;
    lr_object_def object = lr_object_defaults(LR_MESH);
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    object.mesh = lr_lathe_create(&def.lathe, &error);
    lrb_end_watch(&watch);
    box->handle = object.mesh ? lr_object_create(&object, &error) : NULL;
    lr_release(object.mesh);
    if (!box->handle)
        lrb_raise_error(L, edit.function, &error);
    lrb_charge(L, box, lrb_mesh_class.record->weigh(box));

    for (const lrb_given *given = edit.given; given < edit.given + edit.count; given++) {
        if (given->field - fields < OWN_FIELDS)
            continue;
        lua_pushvalue(L, given->index);
        lua_setfield(L, self, given->field->name);
    }
    return 1;
}

void lrb_open_lathe(lua_State *L, int rt)
{
    lua_pushcfunction(L, lathe);
    lua_setfield(L, rt, "lathe");
}
