/* rt.spheres: many spheres in one object. */
#include "bind/bulk.h"
#include "bind/object.h"

enum { BYTES_PER_SPHERE = 64 }; /* with its share of the tree */

typedef struct {
    lrb_object_def object;
    lrb_array centers, radii, centers2, colors;
} spheres_def;

typedef struct {
    lrb_box box;
    bool one_radius; /* it was given as one number; the core has one for each sphere */
} spheres_box;

static void spheres_defaults(int kind, void *definition)
{
    *(spheres_def *)definition = (spheres_def){0};
    lrb_object_defaults(kind, definition);
}

static void spheres_load(const lrb_box *box, void *definition)
{
    spheres_def *def = definition;
    lrb_object_load(box, def);
    lr_spheres *owner = def->object.core.spheres;
    const lr_spheres_def *core = lr_spheres_definition(owner);
    def->centers = (lrb_array){core->centers, core->count, core->center_stride, LRB_VECTORS, owner};
    size_t radius_stride = ((const spheres_box *)box)->one_radius ? 0 : core->radius_stride;
    def->radii = (lrb_array){core->radii, core->count, radius_stride, LRB_NUMBERS, owner};
    def->centers2 = (lrb_array){core->centers2, core->count, 3, LRB_VECTORS, owner};
    def->colors = (lrb_array){core->colors, core->count, 3, LRB_VECTORS, owner};
}

static lr_spheres *create_geometry(const spheres_def *def, lr_error *error)
{
    size_t count = def->centers.count;
    if ((def->radii.stride && !lrb_match_count(&def->radii, "radii", count, "centers", error)) ||
        !lrb_match_count(&def->centers2, "centers2", count, "centers", error) ||
        !lrb_match_count(&def->colors, "colors", count, "centers", error))
        return NULL;
    lr_spheres_def core = lr_spheres_defaults();
    core.count = count;
    core.centers = def->centers.items;
    core.center_stride = def->centers.stride;
    core.radii = def->radii.items;
    core.radius_stride = def->radii.stride;
    core.centers2 = def->centers2.items;
    core.colors = def->colors.items;
    return lr_spheres_create(&core, error);
}

static bool spheres_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    spheres_def *def = definition;
    /* Unchanged geometry keeps its tree. */
    if (def->centers.owner && def->radii.owner && def->centers2.owner && def->colors.owner)
        return lrb_object_commit(box, def, edit, error);
    lr_spheres *geometry = create_geometry(def, error);
    def->object.core.spheres = geometry;
    bool ok = geometry && lrb_object_commit(box, def, edit, error);
    lr_release(geometry);
    if (ok)
        ((spheres_box *)box)->one_radius = def->radii.stride == 0;
    return ok;
}

static size_t count_of(const lrb_box *box)
{
    return lr_spheres_definition(lr_object_definition(box->handle)->spheres)->count;
}

static size_t spheres_weigh(const lrb_box *box)
{
    return count_of(box) * BYTES_PER_SPHERE;
}

static void get_count(lua_State *L, const lrb_field *field)
{
    (void)field;
    lua_pushinteger(L, (lua_Integer)count_of(lua_touserdata(L, 1)));
}

LRB_CHECK_DEFINITION(spheres_def);
static const lrb_record record = {.size = sizeof(spheres_box),
                                  .defaults = spheres_defaults,
                                  .load = spheres_load,
                                  .commit = spheres_commit,
                                  .weigh = spheres_weigh};

#define ARRAY(name, kind) LRB_FIELD(#name, kind, spheres_def, name), .get = lrb_get_array

static const lrb_field fields[] = {
    {ARRAY(centers, points), .required = true},
    {ARRAY(radii, radii), .required = true},
    {ARRAY(centers2, points)},
    {ARRAY(colors, colors)},
    {"count", .get = get_count},
    LRB_SHAPE_FIELDS,
    {0},
};

static const lrb_class spheres_class = {"spheres",           .base = &lrb_shape_class,
                                        .fields = fields,    .record = &record,
                                        .kind = LR_SPHERES,  .boxed = true,
                                        .replaceable = true, .closable = true};

void lrb_open_spheres(lua_State *L, int rt)
{
    lrb_add_constructor(L, rt, &spheres_class);
}
