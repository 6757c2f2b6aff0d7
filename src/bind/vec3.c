#include "bind/vec3.h"

#include "base/vec3.h"
#include "bind/bind.h"

static void check_finite(lua_State *L, lr_vec3 v, const char *function, const char *field)
{
    if (!vec3_is_finite(v))
        lrb_raise(L, "%s: %s must be finite, got vec3(%g, %g, %g)", function, field, v.x, v.y, v.z);
}

void lrb_push_vec3(lua_State *L, lr_vec3 vector)
{
    *(lr_vec3 *)lrb_new(L, &lrb_vec3_class, sizeof vector, 0) = vector;
}

bool lrb_to_vec3(lua_State *L, int index, lr_vec3 *vector)
{
    const lr_vec3 *stored = lrb_test(L, index, &lrb_vec3_class);
    if (stored) {
        *vector = *stored;
        return vec3_is_finite(*vector);
    }
    double xyz[3];
    if (!lrb_to_numbers(L, index, xyz, 3))
        return false;
    *vector = (lr_vec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

/* Arithmetic lets infinities through, as it does for numbers; fields refuse them later. */
static lr_vec3 check_operand(lua_State *L, int index, const char *function, const char *field)
{
    const lr_vec3 *stored = lrb_test(L, index, &lrb_vec3_class);
    if (stored)
        return *stored;
    double xyz[3];
    lrb_check_numbers(L, index, function, field, "a vec3 or {x, y, z}", xyz, 3);
    return (lr_vec3){xyz[0], xyz[1], xyz[2]};
}

lr_vec3 lrb_check_vec3(lua_State *L, int index, const char *function, const char *field)
{
    lr_vec3 vector = check_operand(L, index, function, field);
    check_finite(L, vector, function, field);
    return vector;
}

static int return_vec3(lua_State *L, lr_vec3 vector)
{
    lrb_push_vec3(L, vector);
    return 1;
}

static int vec3_new(lua_State *L)
{
    int count = lua_gettop(L);
    if (count == 0)
        return return_vec3(L, vec3_splat(0));
    if (count == 1 && lua_type(L, 1) == LUA_TNUMBER)
        return return_vec3(L, vec3_splat(lrb_check_number(L, 1, "vec3", "x")));
    if (count == 1)
        return return_vec3(L, lrb_check_vec3(L, 1, "vec3", "a single argument"));
    lrb_limit_arguments(L, "vec3", 3);
    lr_vec3 vector;
    vector.x = lrb_check_number(L, 1, "vec3", "x");
    vector.y = lrb_check_number(L, 2, "vec3", "y");
    vector.z = lrb_check_number(L, 3, "vec3", "z");
    return return_vec3(L, vector);
}

/* ---- Operators ---- */

static lr_vec3 operand(lua_State *L, int index, const char *symbol)
{
    if (lua_type(L, index) == LUA_TNUMBER)
        return vec3_splat(lua_tonumber(L, index));
    return check_operand(L, index, symbol, index == 1 ? "the left side" : "the right side");
}

static int vec3_plus(lua_State *L)
{
    return return_vec3(L, vec3_add(operand(L, 1, "vec3 +"), operand(L, 2, "vec3 +")));
}

static int vec3_minus(lua_State *L)
{
    return return_vec3(L, vec3_sub(operand(L, 1, "vec3 -"), operand(L, 2, "vec3 -")));
}

static int vec3_times(lua_State *L)
{
    return return_vec3(L, vec3_mul(operand(L, 1, "vec3 *"), operand(L, 2, "vec3 *")));
}

static lr_vec3 divide(lr_vec3 a, lr_vec3 b)
{
    return (lr_vec3){a.x / b.x, a.y / b.y, a.z / b.z};
}

static int vec3_over(lua_State *L)
{
    return return_vec3(L, divide(operand(L, 1, "vec3 /"), operand(L, 2, "vec3 /")));
}

static lr_vec3 self(lua_State *L, const char *function)
{
    return *(lr_vec3 *)lrb_self(L, &lrb_vec3_class, function);
}

static int vec3_negate(lua_State *L)
{
    /* Not times -1, which would print zeros as -0. */
    return return_vec3(L, vec3_sub(vec3_splat(0), self(L, "vec3")));
}

static int vec3_eq(lua_State *L)
{
    const lr_vec3 *a = lrb_test(L, 1, &lrb_vec3_class), *b = lrb_test(L, 2, &lrb_vec3_class);
    lua_pushboolean(L, a && b && vec3_equal(*a, *b));
    return 1;
}

static int vec3_len(lua_State *L)
{
    lua_pushinteger(L, 3);
    return 1;
}

static int vec3_tostring(lua_State *L)
{
    lr_vec3 v = self(L, "vec3");
    lua_pushstring(L, lrb_format("vec3(%.14g, %.14g, %.14g)", v.x, v.y, v.z).text);
    return 1;
}

/* ---- Components ---- */

static void get_component(lua_State *L, const lrb_field *field)
{
    lua_pushnumber(L, *(double *)((char *)lua_touserdata(L, 1) + field->offset));
}

static const lrb_field components[] = {
    {"x", .offset = offsetof(lr_vec3, x), .get = get_component},
    {"y", .offset = offsetof(lr_vec3, y), .get = get_component},
    {"z", .offset = offsetof(lr_vec3, z), .get = get_component},
    {"r", .offset = offsetof(lr_vec3, x), .get = get_component},
    {"g", .offset = offsetof(lr_vec3, y), .get = get_component},
    {"b", .offset = offsetof(lr_vec3, z), .get = get_component},
    {0},
};

/* v[4] is nil, which ends ipairs. */
static int vec3_item(lua_State *L)
{
    self(L, "vec3");
    lua_Integer i = lua_tointeger(L, 2);
    if (i >= 1 && i <= 3)
        get_component(L, &components[i - 1]);
    else
        lua_pushnil(L);
    return 1;
}

/* Components are read far more often than anything else, so they come before the methods. */
static int vec3_index(lua_State *L)
{
    const lrb_field *field = lrb_find_field(L, 2, components);
    if (!field)
        return lrb_index(L);
    self(L, "vec3");
    get_component(L, field);
    return 1;
}

/* ---- Methods ---- */

static int method_dot(lua_State *L)
{
    lr_vec3 a = self(L, "vec3:dot");
    lua_pushnumber(L, vec3_dot(a, check_operand(L, 2, "vec3:dot", "other")));
    return 1;
}

static int method_cross(lua_State *L)
{
    lr_vec3 a = self(L, "vec3:cross");
    return return_vec3(L, vec3_cross(a, check_operand(L, 2, "vec3:cross", "other")));
}

static int method_length(lua_State *L)
{
    lua_pushnumber(L, vec3_length(self(L, "vec3:length")));
    return 1;
}

static int method_normalize(lua_State *L)
{
    lr_vec3 v = self(L, "vec3:normalize");
    check_finite(L, v, "vec3:normalize", "the vector");
    double largest = vec3_max_abs(v);
    if (largest == 0)
        lrb_raise(L, "vec3:normalize: a zero vector has no direction");
    if (largest < 1e-100 || largest > 1e100) /* the squares would leave a double's range */
        v = divide(v, vec3_splat(largest));
    return return_vec3(L, divide(v, vec3_splat(vec3_length(v))));
}

static int method_lerp(lua_State *L)
{
    lr_vec3 a = self(L, "vec3:lerp");
    lr_vec3 b = check_operand(L, 2, "vec3:lerp", "other");
    double t = lrb_check_number(L, 3, "vec3:lerp", "t");
    return return_vec3(L, t == 1 ? b : vec3_lerp(a, b, t));
}

static int method_reflect(lua_State *L)
{
    lr_vec3 v = self(L, "vec3:reflect");
    lr_vec3 normal = check_operand(L, 2, "vec3:reflect", "normal");
    return return_vec3(L, vec3_sub(v, vec3_scale(normal, 2 * vec3_dot(v, normal))));
}

/* Snell's law for unit vectors, with the normal facing the ray; nil past the critical angle. */
static int method_refract(lua_State *L)
{
    lr_vec3 v = self(L, "vec3:refract");
    lr_vec3 normal = check_operand(L, 2, "vec3:refract", "normal");
    double ratio = lrb_check_number(L, 3, "vec3:refract", "ratio");
    lr_vec3 across = vec3_scale(vec3_sub(v, vec3_scale(normal, vec3_dot(v, normal))), ratio);
    double cos_squared = 1 - vec3_dot(across, across);
    if (cos_squared < 0) {
        lua_pushnil(L);
        return 1;
    }
    return return_vec3(L, vec3_sub(across, vec3_scale(normal, sqrt(cos_squared))));
}

static int method_unpack(lua_State *L)
{
    lr_vec3 v = self(L, "vec3:unpack");
    lua_pushnumber(L, v.x);
    lua_pushnumber(L, v.y);
    lua_pushnumber(L, v.z);
    return 3;
}

static const luaL_Reg methods[] = {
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

static const luaL_Reg metamethods[] = {
    {"__add", vec3_plus}, {"__sub", vec3_minus},         {"__mul", vec3_times},
    {"__div", vec3_over}, {"__unm", vec3_negate},        {"__eq", vec3_eq},
    {"__len", vec3_len},  {"__tostring", vec3_tostring}, {"__index", vec3_index},
    {NULL, NULL},
};

const lrb_class lrb_vec3_class = {"vec3", .methods = methods, .metamethods = metamethods,
                                  .fields = components, .item = vec3_item};

void lrb_open_vec3(lua_State *L, int rt)
{
    lrb_register(L, &lrb_vec3_class);
    lua_pushcfunction(L, vec3_new);
    lua_setfield(L, rt, "vec3");
}
