#include "bind/formula/shapes.h"

#include "base/vec3.h"
#include "bind/formula/formula.h"
#include "bind/formula/grid.h"
#include "bind/interrupt.h"
#include "bind/object.h"
#include "bind/texture.h"
#include "scene/implicit.h"

/* ---- rt.implicit ---- */

enum { IMPLICIT_BYTES = 300000 }; /* mostly its table of clear cells */

typedef struct {
    lrb_object_def object;
    lr_implicit_def solid;
} implicit_def;

static void implicit_defaults(int kind, void *definition)
{
    *(implicit_def *)definition = (implicit_def){.solid = lr_implicit_defaults()};
    lrb_object_defaults(kind, definition);
}

static void implicit_load(const lrb_box *box, void *definition)
{
    implicit_def *def = definition;
    lrb_object_load(box, def);
    def->solid = *lr_implicit_definition(def->object.core.implicit);
}

static bool is_same_solid(const lr_implicit_def *a, const lr_implicit_def *b)
{
    return a->formula == b->formula && vec3_equal(a->min, b->min) && vec3_equal(a->max, b->max) &&
           a->distance == b->distance;
}

static bool implicit_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    implicit_def *def = definition;
    lr_implicit **solid = &def->object.core.implicit;
    *solid = *solid && is_same_solid(lr_implicit_definition(*solid), &def->solid)
                 ? lr_retain(*solid)
                 : lr_implicit_create(&def->solid, error);
    bool ok = *solid && lrb_object_commit(box, def, edit, error);
    lr_release(*solid);
    return ok;
}

static size_t implicit_weigh(const lrb_box *box)
{
    (void)box;
    return IMPLICIT_BYTES;
}

LRB_CHECK_DEFINITION(implicit_def);
static const lrb_record implicit_record = {.defaults = implicit_defaults,
                                           .load = implicit_load,
                                           .commit = implicit_commit,
                                           .weigh = implicit_weigh};

static const lrb_field implicit_fields[] = {
    {LRB_FIELD("formula", formula, implicit_def, solid.formula), .required = true},
    {LRB_FIELD("min", corner, implicit_def, solid.min), .required = true},
    {LRB_FIELD("max", corner, implicit_def, solid.max), .required = true},
    {LRB_FIELD("distance", boolean, implicit_def, solid.distance)},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_class implicit_class = {"implicit",
                                         .base = &lrb_shape_class,
                                         .fields = implicit_fields,
                                         .record = &implicit_record,
                                         .kind = LR_IMPLICIT,
                                         .boxed = true,
                                         .replaceable = true};

static int implicit(lua_State *L)
{
    lrb_construct(L, &implicit_class);
    const lrb_box *box = lua_touserdata(L, -1);
    if (bounds_is_empty(lr_object_definition(box->handle)->implicit->bulk.bounds) &&
        !lrb_warn(L, "implicit: the shape is empty, as its formula is nowhere negative between min "
                     "and max. To show where it is 0, subtract a small thickness"))
        lua_error(L);
    return 1;
}

/* ---- rt.heightfield, which makes a mesh ---- */

typedef struct {
    lrb_object_def object;
    lr_heightfield_def field;
} heightfield_def;

static void prepare_height(lua_State *L, const lrb_given *given)
{
    if (!lrb_record_formula(L, given, 0) && !lrb_test(L, given->index, &lrb_texture_class))
        lrb_raise_expected(L, given->index, given->function, "height",
                           "a function of p, or a texture");
}

static void store_height(lua_State *L, const lrb_given *given, void *member)
{
    lr_heightfield_def *def = member;
    def->formula = lrb_to_formula(L, given->index);
    if (!def->formula)
        def->texture =
            lrb_check_handle(L, given->index, &lrb_texture_class, given->function, "height");
}

/* A point, or {x, z}. */
static void store_place(lua_State *L, const lrb_given *given, void *member)
{
    double flat[2];
    if (lrb_to_numbers(L, given->index, flat, 2))
        *(lr_vec3 *)member = (lr_vec3){flat[0], 0, flat[1]};
    else
        lrb_corner_kind.store(L, given, member);
}

static const lrb_kind lrb_height_kind = {sizeof(lr_heightfield_def), prepare_height,
                                         .store = store_height};
static const lrb_kind lrb_place_kind = {sizeof(lr_vec3), .store = store_place};

enum { OWN_FIELDS = 4 };

static const lrb_field heightfield_fields[] = {
    {LRB_FIELD("height", height, heightfield_def, field), .required = true},
    {LRB_FIELD("min", place, heightfield_def, field.min), .required = true},
    {LRB_FIELD("max", place, heightfield_def, field.max), .required = true},
    {LRB_FIELD("resolution", integer, heightfield_def, field.resolution), .min = 1,
     .max = LR_MAX_HEIGHTFIELD_RESOLUTION},
    LRB_SHAPE_FIELDS,
    {0},
};

static int heightfield(lua_State *L)
{
    lrb_edit edit;
    lrb_limit_arguments(L, "heightfield", 1);
    lrb_begin_edit(L, &edit, "heightfield", heightfield_fields);
    lrb_gather(L, &edit, 1);
    lrb_check_required(L, &edit);
    lrb_box *box = lrb_new_record(L, &lrb_mesh_class);
    int self = lua_gettop(L);

    heightfield_def def = {.field = lr_heightfield_defaults()};
    lrb_store(L, &edit, &def);
    lr_object_def object = lr_object_defaults(LR_MESH);
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    object.mesh = lr_heightfield_create(&def.field, &error);
    lrb_end_watch(&watch);
    box->handle = object.mesh ? lr_object_create(&object, &error) : NULL;
    lr_release(object.mesh);
    if (!box->handle)
        lrb_raise_error(L, edit.function, &error);
    lrb_charge(L, box, lrb_mesh_class.record->weigh(box));

    for (const lrb_given *given = edit.given; given < edit.given + edit.count; given++) {
        if (given->field - heightfield_fields < OWN_FIELDS)
            continue;
        lua_pushvalue(L, given->index);
        lua_setfield(L, self, given->field->name);
    }
    return 1;
}

void lrb_open_formula_shapes(lua_State *L, int rt)
{
    lrb_register(L, &implicit_class);
    lua_pushcfunction(L, implicit);
    lua_setfield(L, rt, "implicit");
    lua_pushcfunction(L, heightfield);
    lua_setfield(L, rt, "heightfield");
}
