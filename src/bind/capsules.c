/* rt.capsules: many round-ended rods in one object. */
#include "bind/bulk.h"
#include "bind/object.h"
#include "bind/shape.h"

enum { BYTES_PER_CAPSULE = 100 }; /* with its share of the tree */

typedef struct {
    lrb_object_def object;
    lrb_array from, to, radii, colors;
} capsules_def;

typedef struct {
    lrb_box box;
    bool one_radius; /* it was given as one number; the core has one for each capsule */
} capsules_box;

static void capsules_defaults(int kind, void *definition)
{
    *(capsules_def *)definition = (capsules_def){0};
    lrb_object_defaults(kind, definition);
}

static void capsules_load(const lrb_box *box, void *definition)
{
    capsules_def *def = definition;
    lrb_object_load(box, def);
    lr_capsules *owner = def->object.core.capsules;
    const lr_capsules_def *core = lr_capsules_definition(owner);
    size_t radius_stride = ((const capsules_box *)box)->one_radius ? 0 : core->radius_stride;
    def->from = (lrb_array){core->from, core->count, core->from_stride, LRB_VECTORS, owner};
    def->to = (lrb_array){core->to, core->count, core->to_stride, LRB_VECTORS, owner};
    def->radii = (lrb_array){core->radii, core->count, radius_stride, LRB_NUMBERS, owner};
    def->colors = (lrb_array){core->colors, core->count, 3, LRB_VECTORS, owner};
}

static lr_capsules *create_geometry(const capsules_def *def, lr_error *error)
{
    const char *noun = "points in from";
    size_t count = def->from.count;
    if (!lrb_match_count(&def->to, "to", count, noun, error) ||
        (def->radii.stride && !lrb_match_count(&def->radii, "radii", count, noun, error)) ||
        !lrb_match_count(&def->colors, "colors", count, noun, error))
        return NULL;
    lr_capsules_def core = lr_capsules_defaults();
    core.count = count;
    core.from = def->from.items;
    core.from_stride = def->from.stride;
    core.to = def->to.items;
    core.to_stride = def->to.stride;
    core.radii = def->radii.items;
    core.radius_stride = def->radii.stride;
    core.colors = def->colors.items;
    return lr_capsules_create(&core, error);
}

static bool capsules_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    capsules_def *def = definition;
    /* Unchanged geometry keeps its tree. */
    bool is_unchanged = def->from.owner && def->to.owner && def->radii.owner && def->colors.owner;
    lr_capsules *geometry =
        is_unchanged ? lr_retain(def->object.core.capsules) : create_geometry(def, error);
    def->object.core.capsules = geometry;
    bool ok = geometry && lrb_object_commit(box, def, edit, error);
    lr_release(geometry);
    if (ok)
        ((capsules_box *)box)->one_radius = def->radii.stride == 0;
    return ok;
}

static size_t count_of(const lrb_box *box)
{
    return lr_capsules_definition(lr_object_definition(box->handle)->capsules)->count;
}

static size_t capsules_weigh(const lrb_box *box)
{
    return count_of(box) * BYTES_PER_CAPSULE;
}

static void get_count(lua_State *L, const lrb_field *field)
{
    (void)field;
    lua_pushinteger(L, (lua_Integer)count_of(lua_touserdata(L, 1)));
}

LRB_CHECK_DEFINITION(capsules_def);
static const lrb_record record = {.size = sizeof(capsules_box),
                                  .defaults = capsules_defaults,
                                  .load = capsules_load,
                                  .commit = capsules_commit,
                                  .weigh = capsules_weigh};

#define ARRAY(name, kind) LRB_FIELD(#name, kind, capsules_def, name), .get = lrb_get_array

static const lrb_field fields[] = {
    {ARRAY(from, points), .required = true},
    {ARRAY(to, points), .required = true},
    {ARRAY(radii, radii), .required = true},
    {ARRAY(colors, colors)},
    {"count", .get = get_count},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_class capsules_class = {"capsules",          .base = &lrb_shape_class,
                                         .fields = fields,    .record = &record,
                                         .kind = LR_CAPSULES, .boxed = true,
                                         .replaceable = true, .closable = true};

void lrb_open_capsules(lua_State *L, int rt)
{
    lrb_add_constructor(L, rt, &capsules_class);
}
