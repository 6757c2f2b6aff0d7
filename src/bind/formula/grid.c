#include "bind/formula/grid.h"

#include "bind/bulk.h"
#include "bind/constructor.h"
#include "bind/formula/recorded.h"
#include "bind/interrupt.h"
#include "bind/kinds.h"

typedef struct {
    lr_grid_def core;
    lrb_array values;
} grid_def;

static size_t point_count(const lr_grid_def *def)
{
    return (size_t)def->size[0] * (size_t)def->size[1] * (size_t)def->size[2];
}

static void store_size(lua_State *L, const lrb_given *given, void *member)
{
    double sides[3];
    lrb_check_numbers(L, given->index, given->function, "size", "{nx, ny, nz}", sides, 3);
    for (int axis = 0; axis < 3; axis++) {
        lua_rawgeti(L, given->index, axis + 1);
        ((int *)member)[axis] = lrb_check_range(
            L, -1, given->function, lrb_format("size[%d]", axis + 1).text, 2, LR_MAX_GRID_POINTS);
        lua_pop(L, 1);
    }
}

static void push_size(lua_State *L, const void *member)
{
    lua_createtable(L, 3, 0);
    for (int axis = 0; axis < 3; axis++) {
        lua_pushinteger(L, ((const int *)member)[axis]);
        lua_rawseti(L, -2, axis + 1);
    }
}

static const lrb_kind lrb_size_kind = {3 * sizeof(int), .store = store_size, .push = push_size};

static void store_corner(lua_State *L, const lrb_given *given, void *member)
{
    if (lua_type(L, given->index) != LUA_TNUMBER) {
        lrb_vec3_kind.store(L, given, member);
        return;
    }
    double each = lrb_check_number(L, given->index, given->function, given->field->name);
    *(lr_vec3 *)member = (lr_vec3){each, each, each};
}

static void push_corner(lua_State *L, const void *member)
{
    lrb_vec3_kind.push(L, member);
}

const lrb_kind lrb_corner_kind = {sizeof(lr_vec3), .store = store_corner, .push = push_corner};

static void grid_defaults(int kind, void *definition)
{
    (void)kind;
    *(grid_def *)definition = (grid_def){.core = lr_grid_defaults()};
}

static void grid_load(const lrb_box *box, void *definition)
{
    const lr_grid_def *core = lr_grid_definition(box->handle);
    *(grid_def *)definition =
        (grid_def){*core, {core->values, point_count(core), 1, LRB_NUMBERS, box->handle}};
}

/* An edit makes a new grid, so formulas that were recorded before keep the one that they read. */
static bool grid_commit(lrb_box *box, void *definition, const lrb_edit *edit, lr_error *error)
{
    (void)edit;
    grid_def *def = definition;
    const int *size = def->core.size;
    double points = (double)size[0] * size[1] * size[2];
    if (points <= LR_MAX_GRID_POINTS && points != (double)def->values.count)
        return lrb_refuse(error, "values must have %d x %d x %d = %.0f entries, got %zu", size[0],
                          size[1], size[2], points, def->values.count);
    if (def->values.stride != 1)
        return lrb_refuse(error, "values must be a list of numbers or a string of float32");
    def->core.values = def->values.items;
    lr_grid *grid = lr_grid_create(&def->core, error);
    if (grid) {
        lr_release(box->handle);
        box->handle = grid;
    }
    return grid != NULL;
}

static size_t grid_weigh(const lrb_box *box)
{
    return point_count(lr_grid_definition(box->handle)) * 5; /* with its pyramid */
}

static int grid_call(lua_State *L)
{
    lrb_call call = {.L = L, .function = "grid"};
    lrb_limit_arguments(L, call.function, 2);
    lr_term3 p = lrb_check_term3(&call, 2, "p");
    const lrb_box *box = lrb_self(L, &lrb_grid_class, call.function);
    return lrb_push_term(&call, lr_term_grid(call.recorder, box->handle, p));
}

LRB_CHECK_DEFINITION(grid_def);
static const lrb_record record = {
    .defaults = grid_defaults, .load = grid_load, .commit = grid_commit, .weigh = grid_weigh};

static const lrb_field fields[] = {
    {LRB_FIELD("size", size, grid_def, core.size), .required = true},
    {LRB_FIELD("values", radii, grid_def, values), .get = lrb_get_array, .required = true},
    {LRB_FIELD("min", corner, grid_def, core.min)},
    {LRB_FIELD("max", corner, grid_def, core.max)},
    {0},
};

const lrb_class lrb_grid_class = {
    "grid",           .metamethods = (const luaL_Reg[]){{"__call", grid_call}, {0}},
    .fields = fields, .record = &record,
    .boxed = true,    .closable = true};

static int load_grid(lua_State *L)
{
    static const lrb_field options[] = {
        {LRB_FIELD("min", corner, lr_grid_def, min)},
        {LRB_FIELD("max", corner, lr_grid_def, max)},
        {0},
    };
    lrb_limit_arguments(L, "load_grid", 2);
    const char *path = lrb_check_string(L, 1, "load_grid", "path");
    lr_grid_def def = lr_grid_defaults();
    lrb_read_options(L, 2, "load_grid", options, &def);
    lrb_box *box = lrb_new_record(L, &lrb_grid_class);
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    box->handle = lr_grid_load(path, def.min, def.max, &error);
    lrb_end_watch(&watch);
    if (!box->handle)
        lrb_raise_error(L, "load_grid", &error);
    lrb_charge(L, box, grid_weigh(box));
    return 1;
}

void lrb_open_grid(lua_State *L, int rt)
{
    lrb_add_constructor(L, rt, &lrb_grid_class);
    lua_pushcfunction(L, load_grid);
    lua_setfield(L, rt, "load_grid");
}
