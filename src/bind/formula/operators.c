#include "bind/formula/operators.h"

#include "bind/formula/recorded.h"
#include "bind/metatable.h"
#include "bind/transform.h"
#include "bind/vec3.h"

/* ---- Arithmetic ---- */

static lr_term floor_divide(lr_recorder *recorder, lr_term a, lr_term b)
{
    return lr_term_apply(recorder, LR_FLOOR, lr_term_div(recorder, a, b));
}

#define SIDES                                                                                      \
    {                                                                                              \
        "the left side", "the right side"                                                          \
    }

static const struct {
    const char *event;
    lrb_operator op;
} arithmetic[] = {
    {"__add", {"+", SIDES, .binary = lr_term_add}},
    {"__sub", {"-", SIDES, .binary = lr_term_sub}},
    {"__mul", {"*", SIDES, .binary = lr_term_mul}},
    {"__div", {"/", SIDES, .binary = lr_term_div}},
    {"__mod", {"%", SIDES, .binary = lr_term_mod, .is_stepped = true}},
    {"__idiv", {"//", SIDES, .binary = floor_divide, .is_stepped = true}},
    {"__pow", {"^", SIDES, .binary = lr_term_pow}},
};

static int negate(lua_State *L)
{
    static const lrb_operator op = {"-", {"the value"}, .unary = LR_NEGATE};
    lua_settop(L, 1); /* Lua passes it twice */
    return lrb_call_operator(L, &op);
}

static int refuse_comparison(lua_State *L)
{
    lrb_raise(L, "a formula cannot compare recorded values, since it is called only once: for "
                 "`if x > y then a else b`, write rt.math.select(x - y, a, b), or use "
                 "rt.math.step, rt.math.min or rt.math.max");
}

static int refuse_bits(lua_State *L)
{
    lrb_raise(L, "a recorded value has no bits to operate on: use %% and //, or rt.math.hash");
}

/* ---- Vectors ---- */

static lr_term3 self(lrb_call *call, int argument_count)
{
    lua_settop(call->L, 1 + argument_count);
    return lrb_check_term3(call, 1, "self");
}

static int push_component(lua_State *L, size_t offset)
{
    lrb_call call = {.L = L, .function = "vec3"};
    lr_term3 vector = self(&call, 0);
    return lrb_push_term(&call, *(const lr_term *)((const char *)&vector + offset));
}

static void get_component(lua_State *L, const lrb_field *field)
{
    push_component(L, field->offset);
}

static const lrb_field components[] = {
    {"x", .offset = offsetof(lr_term3, x), .get = get_component},
    {"y", .offset = offsetof(lr_term3, y), .get = get_component},
    {"z", .offset = offsetof(lr_term3, z), .get = get_component},
    {"r", .offset = offsetof(lr_term3, x), .get = get_component},
    {"g", .offset = offsetof(lr_term3, y), .get = get_component},
    {"b", .offset = offsetof(lr_term3, z), .get = get_component},
    {0},
};

static int vector_item(lua_State *L)
{
    lua_Integer i = lua_tointeger(L, 2);
    return i >= 1 && i <= 3 ? push_component(L, components[i - 1].offset) : 0;
}

static int vector_len(lua_State *L)
{
    lua_pushinteger(L, 3);
    return 1;
}

static int method_dot(lua_State *L)
{
    lrb_call call = {.L = L, .function = "vec3:dot"};
    lr_term3 a = self(&call, 1), b = lrb_check_term3(&call, 2, "other");
    return lrb_push_term(&call, lr_term3_dot(call.recorder, a, b));
}

static int method_cross(lua_State *L)
{
    lrb_call call = {.L = L, .function = "vec3:cross"};
    lr_term3 a = self(&call, 1), b = lrb_check_term3(&call, 2, "other");
    return lrb_push_term3(&call, lr_term3_cross(call.recorder, a, b));
}

static int method_length(lua_State *L)
{
    lrb_call call = {.L = L, .function = "vec3:length"};
    lr_term3 v = self(&call, 0);
    return lrb_push_term(&call, lr_term3_length(call.recorder, v));
}

static int method_normalize(lua_State *L)
{
    lrb_call call = {.L = L, .function = "vec3:normalize"};
    lr_term3 v = self(&call, 0);
    lr_term scale = lr_term_div(call.recorder, lr_constant(1), lr_term3_length(call.recorder, v));
    return lrb_push_term3(&call, lr_term3_scale(call.recorder, v, scale));
}

static int method_lerp(lua_State *L)
{
    lrb_call call = {.L = L, .function = "vec3:lerp"};
    lr_term3 a = self(&call, 2), b = lrb_check_term3(&call, 2, "other");
    lr_term t = lrb_check_term(&call, 3, "t");
    return lrb_push_term3(&call, lr_term3_mix(call.recorder, a, b, t));
}

/* v, less `times` its part along the normal. */
static lr_term3 without_normal(lr_recorder *r, lr_term3 v, lr_term3 normal, double times)
{
    lr_term along = lr_term_mul(r, lr_term3_dot(r, v, normal), lr_constant(times));
    return lr_term3_sub(r, v, lr_term3_scale(r, normal, along));
}

static int method_reflect(lua_State *L)
{
    lrb_call call = {.L = L, .function = "vec3:reflect"};
    lr_term3 v = self(&call, 1), normal = lrb_check_term3(&call, 2, "normal");
    return lrb_push_term3(&call, without_normal(call.recorder, v, normal, 2));
}

/* Where a plain vector gives nil, this gives NaNs. */
static int method_refract(lua_State *L)
{
    lrb_call call = {.L = L, .function = "vec3:refract"};
    lr_term3 v = self(&call, 2), normal = lrb_check_term3(&call, 2, "normal");
    lr_term ratio = lrb_check_term(&call, 3, "ratio");
    lr_recorder *r = call.recorder;
    lr_term3 across = lr_term3_scale(r, without_normal(r, v, normal, 1), ratio);
    lr_term cos_squared = lr_term_sub(r, lr_constant(1), lr_term3_dot(r, across, across));
    lr_term3 along = lr_term3_scale(r, normal, lr_term_apply(r, LR_SQRT, cos_squared));
    return lrb_push_term3(&call, lr_term3_sub(r, across, along));
}

static int method_unpack(lua_State *L)
{
    lrb_call call = {.L = L, .function = "vec3:unpack"};
    lr_term3 v = self(&call, 0);
    lrb_push_term(&call, v.x);
    lrb_push_term(&call, v.y);
    lrb_push_term(&call, v.z);
    return 3;
}

static const luaL_Reg vector_methods[] = {
    {"dot", method_dot},
    {"cross", method_cross},
    {"length", method_length},
    {"normalize", method_normalize},
    {"lerp", method_lerp},
    {"reflect", method_reflect},
    {"refract", method_refract},
    {"unpack", method_unpack},
    {NULL, NULL},
};

static const luaL_Reg common_metamethods[] = {
    {"__unm", negate},
    {"__lt", refuse_comparison},
    {"__le", refuse_comparison},
    {"__eq", refuse_comparison},
    {"__band", refuse_bits},
    {"__bor", refuse_bits},
    {"__bxor", refuse_bits},
    {"__bnot", refuse_bits},
    {"__shl", refuse_bits},
    {"__shr", refuse_bits},
    {NULL, NULL},
};

static const lrb_class classes[] = {
    {"recorded number", .base = &lrb_recorded_class, .kind = LRB_RECORDED_NUMBER},
    {"recorded vector", .base = &lrb_recorded_class, .kind = LRB_RECORDED_VECTOR,
     .methods = vector_methods, .metamethods = (const luaL_Reg[]){{"__len", vector_len}, {0}},
     .fields = components, .item = vector_item},
};

/* ---- Functions of plain values that take recorded ones too ---- */

/* f(v), f(number) or f(x, y, z) */
static int make_vector(lua_State *L, const char *function)
{
    lrb_call call = {.L = L, .function = function};
    if (lua_gettop(L) == 1)
        return lrb_push_term3(&call, lrb_check_value(&call, 1, "the argument").terms);
    lrb_limit_arguments(L, function, 3);
    lr_term x = lrb_check_term(&call, 1, "x"), y = lrb_check_term(&call, 2, "y");
    lr_term z = lrb_check_term(&call, 3, "z");
    return lrb_push_term3(&call, (lr_term3){x, y, z});
}

static int recorded_vec3(lua_State *L)
{
    return make_vector(L, "vec3");
}

static int recorded_color(lua_State *L)
{
    return make_vector(L, "color");
}

static lr_term scaled(lr_recorder *r, lr_term x, double factor, double offset)
{
    return lr_term_add(r, lr_term_mul(r, x, lr_constant(factor)), lr_constant(offset));
}

static lr_term srgb_to_linear(lr_recorder *r, lr_term level)
{
    lr_term curved = lr_term_pow(r, scaled(r, level, 1 / 1.055, 0.055 / 1.055), lr_constant(2.4));
    lr_term straight = scaled(r, level, 1 / 12.92, 0);
    return lr_term_select(r, scaled(r, level, 1, -0.04045), curved, straight);
}

static int recorded_hsv(lua_State *L)
{
    lrb_call call = {.L = L, .function = "hsv"};
    lrb_limit_arguments(L, "hsv", 3);
    lr_term hue = lrb_check_term(&call, 1, "hue");
    lr_term saturation = lrb_check_term(&call, 2, "saturation");
    lr_term value = lrb_check_term(&call, 3, "value"), rgb[3];
    lr_recorder *r = call.recorder;
    for (int i = 0; i < 3; i++) {
        /* A channel is full within 60 degrees of its own hue, and falls to its least at 120. */
        lr_term turn = lr_term_apply(r, LR_FRACT, scaled(r, hue, 1 / 360.0, 0.5 - i / 3.0));
        lr_term fall = scaled(r, lr_term_apply(r, LR_ABS, scaled(r, turn, 6, -3)), 1, -1);
        fall = lr_term_mul(r, saturation, lr_term_clamp(r, fall, lr_constant(0), lr_constant(1)));
        rgb[i] = srgb_to_linear(r, lr_term_mul(r, value, scaled(r, fall, -1, 1)));
    }
    return lrb_push_term3(&call, (lr_term3){rgb[0], rgb[1], rgb[2]});
}

static int transform_times(lua_State *L)
{
    lrb_call call = {.L = L, .function = "transform *"};
    const lr_transform *transform =
        lrb_check(L, 1, &lrb_transform_class, call.function, "the left side");
    lr_term3 point = lrb_check_term3(&call, 2, "the point");
    return lrb_push_term3(&call, lr_term3_transform(call.recorder, transform, point));
}

/* The upvalues are the recording function, and the plain one, which has no upvalues itself. */
static int call_overloaded(lua_State *L)
{
    int count = lua_gettop(L), first = 1;
    while (first <= count && !lrb_is_recorded(L, first))
        first++;
    if (first > count)
        return lua_tocfunction(L, lua_upvalueindex(2))(L);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, count, LUA_MULTRET);
    return lua_gettop(L);
}

/* Pops a function, and makes the table below it use that for calls with recorded arguments, or for
 * all calls if it has none of that name. */
static void overload(lua_State *L, const char *name)
{
    if (lua_getfield(L, -2, name) == LUA_TNIL)
        lua_pop(L, 1);
    else
        lua_pushcclosure(L, call_overloaded, 2);
    lua_setfield(L, -2, name);
}

/* Both are for the table on top of the stack. */
static void overload_functions(lua_State *L, const luaL_Reg *functions)
{
    for (; functions->name; functions++) {
        lua_pushcfunction(L, functions->func);
        overload(L, functions->name);
    }
}

static void overload_arithmetic(lua_State *L)
{
    for (size_t i = 0; i < sizeof arithmetic / sizeof *arithmetic; i++) {
        lrb_push_operator(L, &arithmetic[i].op);
        overload(L, arithmetic[i].event);
    }
}

void lrb_open_operators(lua_State *L, int rt)
{
    int top = lua_gettop(L);
    lrb_register(L, &lrb_recording_class);
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        lrb_register(L, &classes[i]);
        lua_rawgetp(L, LUA_REGISTRYINDEX, &classes[i]);
        overload_functions(L, common_metamethods);
        overload_arithmetic(L);
    }
    lua_rawgetp(L, LUA_REGISTRYINDEX, &lrb_vec3_class);
    overload_arithmetic(L);
    overload_functions(L, (const luaL_Reg[]){{"__eq", refuse_comparison}, {0}});
    lrb_push_methods(L, &lrb_vec3_class);
    overload_functions(L, vector_methods);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &lrb_transform_class);
    overload_functions(L, (const luaL_Reg[]){{"__mul", transform_times}, {0}});
    lua_pushvalue(L, rt);
    overload_functions(
        L, (const luaL_Reg[]){
               {"vec3", recorded_vec3}, {"color", recorded_color}, {"hsv", recorded_hsv}, {0}});
    lua_settop(L, top);
}
