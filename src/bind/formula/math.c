#include "bind/formula/math.h"

#include "base/vec3.h"
#include "bind/formula/recorded.h"
#include "bind/metatable.h"
#include "bind/texture.h"

#include <string.h>

#define PREFIX "rt.math."

/* ---- By component ---- */

static const lrb_operator operators[] = {
    {PREFIX "sin", {"x"}, .unary = LR_SIN},
    {PREFIX "cos", {"x"}, .unary = LR_COS},
    {PREFIX "tan", {"x"}, .unary = LR_TAN},
    {PREFIX "asin", {"x"}, .unary = LR_ASIN},
    {PREFIX "acos", {"x"}, .unary = LR_ACOS},
    {PREFIX "exp", {"x"}, .unary = LR_EXP},
    {PREFIX "sqrt", {"x"}, .unary = LR_SQRT},
    {PREFIX "abs", {"x"}, .unary = LR_ABS},
    {PREFIX "fract", {"x"}, .unary = LR_FRACT},
    {PREFIX "sign", {"x"}, .unary = LR_SIGN, .is_stepped = true},
    {PREFIX "step", {"edge", "x"}, .binary = lr_term_step, .is_stepped = true},
    {PREFIX "clamp", {"x", "low", "high"}, .ternary = lr_term_clamp},
    {PREFIX "mix", {"a", "b", "t"}, .ternary = lr_term_mix},
    {PREFIX "smoothstep", {"from", "to", "x"}, .ternary = lr_term_smoothstep},
    {PREFIX "select", {"x", "a", "b"}, .ternary = lr_term_select},
    {PREFIX "smooth_min", {"a", "b", "width"}, .ternary = lr_term_smooth_min},
};

/* A plain result is an integer where it fits one, as in Lua's math. */
static int math_floor(lua_State *L)
{
    static const lrb_operator op = {PREFIX "floor", {"x"}, .unary = LR_FLOOR, .is_stepped = true};
    lrb_call_operator(L, &op);
    int fits = 0;
    lua_Integer whole = lua_tointegerx(L, lua_isinteger(L, 1) ? 1 : -1, &fits);
    if (fits)
        lua_pushinteger(L, whole);
    return 1;
}

static int math_atan(lua_State *L)
{
    static const lrb_operator op = {PREFIX "atan", {"y", "x"}, .binary = lr_term_atan2};
    lrb_limit_arguments(L, op.name, 2);
    if (lua_isnil(L, 2)) {
        lua_pushinteger(L, 1);
        lua_replace(L, 2);
    }
    return lrb_call_operator(L, &op);
}

static lr_term log_to_base(lr_recorder *recorder, lr_term x, lr_term base)
{
    if (!x.node && !base.node && (base.value == 2 || base.value == 10)) /* exact, as Lua's is */
        return lr_constant(base.value == 2 ? log2(x.value) : log10(x.value));
    lr_term natural = lr_term_apply(recorder, LR_LOG, x);
    return lr_term_div(recorder, natural, lr_term_apply(recorder, LR_LOG, base));
}

static int math_log(lua_State *L)
{
    static const lrb_operator natural = {PREFIX "log", {"x"}, .unary = LR_LOG};
    static const lrb_operator to_base = {PREFIX "log", {"x", "base"}, .binary = log_to_base};
    return lrb_call_operator(L, lua_isnoneornil(L, 2) ? &natural : &to_base);
}

/* Applies a binary operator to any number of arguments in turn. */
static int reduce(lua_State *L, const lrb_operator *op)
{
    lrb_call call = {.L = L, .function = op->name};
    int count = lua_gettop(L);
    lrb_value pair[3] = {lrb_check_value(&call, 1, "each argument")};
    for (int i = 2; i <= count; i++) {
        pair[1] = lrb_check_value(&call, i, "each argument");
        pair[0] = lrb_operate(&call, op, pair);
    }
    return lrb_push_value(&call, pair[0]);
}

static int math_min(lua_State *L)
{
    return reduce(L, &(const lrb_operator){PREFIX "min", .binary = lr_term_min});
}

static int math_max(lua_State *L)
{
    return reduce(L, &(const lrb_operator){PREFIX "max", .binary = lr_term_max});
}

/* ---- Patterns ---- */

/* A number counts as a point with that for each coordinate. */
static lr_term3 check_point(lrb_call *call, int argument_count)
{
    lrb_limit_arguments(call->L, call->function, argument_count);
    return lrb_check_value(call, 1, "p").terms;
}

static int math_noise(lua_State *L)
{
    lrb_call call = {.L = L, .function = PREFIX "noise"};
    lr_term3 p = check_point(&call, 1);
    return lrb_push_term(&call, lr_term_noise(call.recorder, p));
}

static int math_fbm(lua_State *L)
{
    lrb_call call = {.L = L, .function = PREFIX "fbm"};
    lr_term3 p = check_point(&call, 2);
    int octaves =
        lua_isnil(L, 2) ? 5 : lrb_check_range(L, 2, call.function, "octaves", 1, LR_MAX_OCTAVES);
    return lrb_push_term(&call, lr_term_fbm(call.recorder, p, octaves));
}

static int math_hash(lua_State *L)
{
    lrb_call call = {.L = L, .function = PREFIX "hash"};
    lr_term3 p = check_point(&call, 1);
    return lrb_push_term(&call, lr_term_hash(call.recorder, p));
}

static int math_voronoi(lua_State *L)
{
    lrb_call call = {.L = L, .function = PREFIX "voronoi"};
    lr_term3 p = check_point(&call, 1);
    lr_term cell;
    lrb_push_term(&call, lr_term_voronoi(call.recorder, p, &cell));
    lrb_push_term(&call, cell);
    return 2;
}

static lr_ramp_stop check_stop(lrb_call *call, size_t number)
{
    lua_State *L = call->L;
    int recording = call->recording, top = lua_gettop(L);
    if (lua_rawgeti(L, 2, (lua_Integer)number) != LUA_TTABLE || lua_rawlen(L, -1) != 2)
        lrb_raise_expected(L, -1, call->function, lrb_format("stop %zu", number).text,
                           "{position, colour}");
    lua_rawgeti(L, top + 1, 1);
    lua_rawgeti(L, top + 1, 2);
    lr_ramp_stop stop = {.position = lrb_check_number(L, -2, call->function, "a stop's position")};
    stop.color = lrb_check_value(call, top + 3, "a stop's colour").terms;
    if (call->recording == recording) /* else the recording lies above */
        lua_settop(L, top);
    return stop;
}

static int math_ramp(lua_State *L)
{
    lrb_call call = {.L = L, .function = PREFIX "ramp"};
    lrb_limit_arguments(L, call.function, 2);
    lr_term t = lrb_check_term(&call, 1, "t");
    if (lua_type(L, 2) == LUA_TSTRING) {
        int map = lrb_check_choice(L, 2, call.function, "colour map",
                                   LRB_NAMES("viridis", "magma", "turbo"));
        return lrb_push_term3(&call, lr_term3_colormap(call.recorder, t, map));
    }
    const char *expected = "a list of {position, colour}, or a colour map's name";
    size_t count = lrb_check_list(L, 2, call.function, "stops", expected);
    if (count == 0 || count > LR_MAX_OPERATIONS)
        lrb_raise_expected(L, 2, call.function, "stops", expected);
    lr_ramp_stop *stops = lua_newuserdatauv(L, count * sizeof *stops, 0);
    for (size_t i = 0; i < count; i++) {
        stops[i] = check_stop(&call, i + 1);
        if (i > 0 && stops[i].position < stops[i - 1].position)
            lrb_raise(L, "%s: the stops must be in rising order, got %g after %g", call.function,
                      stops[i].position, stops[i - 1].position);
    }
    return lrb_push_term3(&call, lr_term3_ramp(call.recorder, t, stops, count));
}

/* The texture lies flat in the plane z = 0, where its point is (u, v, 0), and is seen head on. */
static int math_sample(lua_State *L)
{
    lrb_call call = {.L = L, .function = PREFIX "sample"};
    lrb_limit_arguments(L, call.function, 3);
    lr_term inputs[LR_INPUT_COUNT] = {[LR_INPUT_NORMAL + 2] = lr_constant(1),
                                      [LR_INPUT_VIEW + 2] = lr_constant(1)};
    for (int i = 0; i < 2; i++)
        inputs[LR_INPUT_POINT + i] = inputs[LR_INPUT_WORLD + i] = inputs[LR_INPUT_U + i] =
            lrb_check_term(&call, 2 + i, i ? "v" : "u");
    const lr_texture *texture =
        lrb_check_handle(L, 1, &lrb_texture_class, call.function, "texture");
    if (call.recorder)
        return lrb_push_term3(&call, lr_term3_texture(call.recorder, texture, inputs, true));
    lr_error error;
    lr_recorder *own = lr_recorder_create(&error);
    lr_term3 color = own ? lr_term3_texture(own, texture, inputs, true) : (lr_term3){0};
    bool ok = own && lr_recorder_check(own, &error);
    lr_release(own);
    if (!ok)
        lrb_raise_error(L, call.function, &error);
    return lrb_push_term3(&call, color);
}

/* ---- Distances ---- */

static int math_box(lua_State *L)
{
    lrb_call call = {.L = L, .function = PREFIX "box"};
    lrb_limit_arguments(L, call.function, 2);
    lr_term3 p = lrb_check_term3(&call, 1, "p");
    lr_term3 half_size = lrb_check_value(&call, 2, "half_size").terms;
    return lrb_push_term(&call, lr_term_box(call.recorder, p, half_size));
}

static int math_capsule(lua_State *L)
{
    lrb_call call = {.L = L, .function = PREFIX "capsule"};
    lrb_limit_arguments(L, call.function, 4);
    lr_term3 p = lrb_check_term3(&call, 1, "p"), from = lrb_check_term3(&call, 2, "from");
    lr_term3 to = lrb_check_term3(&call, 3, "to");
    lr_term radius = lrb_check_term(&call, 4, "radius");
    return lrb_push_term(&call, lr_term_capsule(call.recorder, p, from, to, radius));
}

static int math_torus(lua_State *L)
{
    lrb_call call = {.L = L, .function = PREFIX "torus"};
    lrb_limit_arguments(L, call.function, 3);
    lr_term3 p = lrb_check_term3(&call, 1, "p");
    lr_term radius = lrb_check_term(&call, 2, "radius");
    lr_term thickness = lrb_check_term(&call, 3, "thickness");
    return lrb_push_term(&call, lr_term_torus(call.recorder, p, radius, thickness));
}

static const luaL_Reg functions[] = {
    {"floor", math_floor},     {"atan", math_atan},     {"log", math_log},
    {"min", math_min},         {"max", math_max},       {"noise", math_noise},
    {"fbm", math_fbm},         {"hash", math_hash},     {"voronoi", math_voronoi},
    {"ramp", math_ramp},       {"sample", math_sample}, {"box", math_box},
    {"capsule", math_capsule}, {"torus", math_torus},   {NULL, NULL},
};

void lrb_open_math(lua_State *L, int rt)
{
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
        lrb_push_operator(L, &operators[i]);
        lua_setfield(L, -2, operators[i].name + strlen(PREFIX));
    }
    lua_pushnumber(L, LR_PI);
    lua_setfield(L, -2, "pi");
    lua_setfield(L, rt, "math");
}
