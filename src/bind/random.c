/* rt.random. */
#include "luaray/random.h"
#include "base/vec3.h"
#include "bind/bind.h"
#include "bind/interrupt.h"
#include "bind/kinds.h"

static const lrb_class random_class;

static int push_generator(lua_State *L, lr_random rng)
{
    *(lr_random *)lrb_new(L, &random_class, sizeof rng, 0) = rng;
    return 1;
}

static lr_random *check_self(lua_State *L, const char *function, int arguments)
{
    lr_random *rng = lrb_self(L, &random_class, function);
    lrb_limit_arguments(L, function, 1 + arguments);
    return rng;
}

static bool has_range(lua_State *L)
{
    return !lua_isnil(L, 2) || !lua_isnil(L, 3);
}

static void check_range(lua_State *L, const char *function, const char *names, double low,
                        double high)
{
    if (low > high)
        lrb_raise(L, "%s: %s must be in rising order, got %g and %g", function, names, low, high);
    if (!isfinite(high - low))
        lrb_raise(L, "%s: %s are too far apart, got %g and %g", function, names, low, high);
}

static void check_box(lua_State *L, const char *function, const char *names, lr_bounds box)
{
    check_range(L, function, names, box.min.x, box.max.x);
    check_range(L, function, names, box.min.y, box.max.y);
    check_range(L, function, names, box.min.z, box.max.z);
}

static int random_create(lua_State *L)
{
    lrb_limit_arguments(L, "random", 1);
    lua_Integer seed = lua_isnil(L, 1) ? 0 : lrb_check_integer(L, 1, "random", "seed");
    return push_generator(L, lr_random_from_seed((uint64_t)seed));
}

static int random_fork(lua_State *L)
{
    const char *function = "random:fork";
    lr_random *rng = check_self(L, function, 1);
    if (lua_type(L, 2) == LUA_TSTRING) {
        size_t size = 0;
        const char *key = lua_tolstring(L, 2, &size);
        return push_generator(L, lr_random_fork_text(rng, key, size));
    }
    int whole = 0;
    lua_Integer key = lua_tointegerx(L, 2, &whole);
    if (!whole)
        lrb_raise_expected(L, 2, function, "key", "an integer or a string");
    return push_generator(L, lr_random_fork_integer(rng, (uint64_t)key));
}

static int random_float(lua_State *L)
{
    const char *function = "random:float";
    lr_random *rng = check_self(L, function, 2);
    double low = has_range(L) ? lrb_check_number(L, 2, function, "lo") : 0;
    double high = has_range(L) ? lrb_check_number(L, 3, function, "hi") : 1;
    check_range(L, function, "lo and hi", low, high);
    lua_pushnumber(L, lr_random_float(rng, low, high));
    return 1;
}

static int random_int(lua_State *L)
{
    const char *function = "random:int";
    lr_random *rng = check_self(L, function, 2);
    lua_Integer low = lrb_check_integer(L, 2, function, "lo");
    lua_Integer high = lrb_check_integer(L, 3, function, "hi");
    if (low > high)
        lrb_raise(L, "%s: lo and hi must be in rising order, got %s and %s", function,
                  lrb_show(L, 2).text, lrb_show(L, 3).text);
    uint64_t value = (uint64_t)low + lr_random_integer(rng, (uint64_t)high - (uint64_t)low);
    lua_pushinteger(L, (lua_Integer)value);
    return 1;
}

static lr_vec3 check_corner(lua_State *L, int index, const char *function, const char *field)
{
    if (lua_type(L, index) == LUA_TNUMBER)
        return vec3_splat(lrb_check_number(L, index, function, field));
    lr_vec3 corner;
    if (!lrb_to_vec3(L, index, &corner))
        lrb_raise_expected(L, index, function, field, "a number or a vec3");
    return corner;
}

static int random_vec3(lua_State *L)
{
    const char *function = "random:vec3";
    lr_random *rng = check_self(L, function, 2);
    lr_bounds box = {vec3_splat(0), vec3_splat(1)};
    if (has_range(L)) {
        box.min = check_corner(L, 2, function, "lo");
        box.max = check_corner(L, 3, function, "hi");
        check_box(L, function, "lo and hi", box);
    }
    lrb_push_vec3(L, lr_random_vec3(rng, box.min, box.max));
    return 1;
}

static int random_normal(lua_State *L)
{
    lua_pushnumber(L, lr_random_normal(check_self(L, "random:normal", 0)));
    return 1;
}

static int random_direction(lua_State *L)
{
    lrb_push_vec3(L, lr_random_direction(check_self(L, "random:direction", 0)));
    return 1;
}

static double weight_at(lua_State *L, int weights, lua_Integer i)
{
    bool is_number = lua_rawgeti(L, weights, i) == LUA_TNUMBER;
    double weight = is_number ? lua_tonumber(L, -1) : NAN;
    if (!isfinite(weight) || weight < 0)
        lrb_raise_expected(L, -1, "random:pick", lrb_format("weights[%lld]", (long long)i).text,
                           "a finite number from 0 up");
    lua_pop(L, 1);
    return weight;
}

static lua_Integer pick_weighted(lua_State *L, lr_random *rng, int weights, lua_Integer count)
{
    const char *function = "random:pick";
    lrb_check_table(L, weights, function, "weights");
    if ((lua_Integer)lua_rawlen(L, weights) != count)
        lrb_raise(L, "%s: the list has %lld entries, but there are %zu weights", function,
                  (long long)count, (size_t)lua_rawlen(L, weights));
    double total = 0;
    for (lua_Integer i = 1; i <= count; i++)
        total += weight_at(L, weights, i);
    if (total == 0 || !isfinite(total))
        lrb_raise(L, "%s: the weights' sum must be positive and finite, got %g", function, total);

    double drawn = lr_random_float(rng, 0, total);
    lua_Integer i = 1;
    double sum = weight_at(L, weights, i);
    while (sum <= drawn) /* the sum ends at `total`, which is above what was drawn */
        sum += weight_at(L, weights, ++i);
    return i;
}

static int random_pick(lua_State *L)
{
    const char *function = "random:pick";
    lr_random *rng = check_self(L, function, 2);
    if (!lua_istable(L, 2) && luaL_getmetafield(L, 2, "__len") == LUA_TNIL)
        lrb_raise_expected(L, 2, function, "list", "a list");
    lua_Integer count = luaL_len(L, 2);
    if (count < 1)
        lrb_raise(L, "%s: the list is empty", function);
    if (lua_isnil(L, 3))
        lua_geti(L, 2, 1 + (lua_Integer)lr_random_integer(rng, (uint64_t)count - 1));
    else
        lua_geti(L, 2, pick_weighted(L, rng, 3, count));
    return 1;
}

/* ---- scatter ---- */

#define SCATTER "random:scatter"

static void store_radius_range(lua_State *L, const lrb_given *given, void *member)
{
    double *radii = member;
    if (lua_type(L, given->index) == LUA_TNUMBER)
        radii[0] = radii[1] = lrb_check_number(L, given->index, SCATTER, "radius");
    else
        lrb_check_numbers(L, given->index, SCATTER, "radius", "a number or {lo, hi}", radii, 2);
    check_range(L, SCATTER, "radius's lo and hi", radii[0], radii[1]);
    if (radii[0] < 1 / LR_MAX_MAGNITUDE || radii[1] > LR_MAX_MAGNITUDE)
        lrb_raise_expected(L, given->index, SCATTER, "radius", "from 1e-12 to 1e12");
}

static const lrb_kind lrb_radius_range_kind = {2 * sizeof(double), .store = store_radius_range};

typedef struct {
    lr_scatter_def core;
    int count;
    double radius[2];
} scatter_options;

static const lrb_field scatter_fields[] = {
    {LRB_FIELD("count", integer, scatter_options, count), .max = LR_MAX_SCATTER, .required = true},
    {LRB_FIELD("min", vec3, scatter_options, core.box.min), .required = true},
    {LRB_FIELD("max", vec3, scatter_options, core.box.max), .required = true},
    {LRB_FIELD("radius", radius_range, scatter_options, radius), .required = true},
    {LRB_FIELD("on_floor", boolean, scatter_options, core.on_floor)},
    {0},
};

static lr_scatter_def read_scatter(lua_State *L, int table)
{
    scatter_options options = {.core = lr_scatter_defaults()};
    lrb_edit edit;
    lrb_check_table(L, table, SCATTER, "options");
    lrb_begin_edit(L, &edit, SCATTER, scatter_fields);
    lrb_gather(L, &edit, table);
    lrb_check_required(L, &edit);
    lrb_store(L, &edit, &options);
    lr_scatter_def def = options.core;
    def.count = (size_t)options.count;
    def.min_radius = options.radius[0];
    def.max_radius = options.radius[1];
    if (def.on_floor)
        def.box.max.y = def.box.min.y;
    check_box(L, SCATTER, "min and max", def.box);
    return def;
}

static int random_scatter(lua_State *L)
{
    lr_random *rng = check_self(L, SCATTER, 1);
    lr_scatter_def def = read_scatter(L, 2);
    lr_ball *balls = lua_newuserdatauv(L, def.count * sizeof *balls, 0);
    lr_error error;
    lrb_watch watch;
    lrb_begin_watch(L, &watch);
    bool placed = lr_random_scatter(rng, &def, balls, &error);
    lrb_end_watch(&watch);
    if (!placed)
        lrb_raise_error(L, SCATTER, &error);

    lua_createtable(L, (int)def.count, 0);
    for (size_t i = 0; i < def.count; i++) {
        if (i % 65536 == 0 && lrb_interrupted(L, watch.before))
            lrb_raise(L, SCATTER ": interrupted!");
        lua_createtable(L, 0, 2);
        lrb_push_vec3(L, balls[i].center);
        lua_setfield(L, -2, "center");
        lua_pushnumber(L, balls[i].radius);
        lua_setfield(L, -2, "radius");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const luaL_Reg random_methods[] = {
    {"float", random_float},
    {"int", random_int},
    {"vec3", random_vec3},
    {"normal", random_normal},
    {"direction", random_direction},
    {"pick", random_pick},
    {"fork", random_fork},
    {"scatter", random_scatter},
    {NULL, NULL},
};

static const lrb_class random_class = {.name = "random", .methods = random_methods};

void lrb_open_random(lua_State *L, int rt)
{
    lrb_register(L, &random_class);
    lua_pushcfunction(L, random_create);
    lua_setfield(L, rt, "random");
}
