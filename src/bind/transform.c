#include "bind/transform.h"

#include "base/vec3.h"
#include "bind/bind.h"
#include "bind/vec3.h"

#include <string.h>

static int return_transform(lua_State *L, lr_transform transform)
{
    *(lr_transform *)lrb_new(L, &lrb_transform_class, sizeof transform, 0) = transform;
    return 1;
}

static void store_transform(lua_State *L, const lrb_given *given, void *member)
{
    *(lr_transform *)member = *(lr_transform *)lrb_check(L, given->index, &lrb_transform_class,
                                                         given->function, given->field->name);
}

static void push_transform(lua_State *L, const void *member)
{
    return_transform(L, *(const lr_transform *)member);
}

const lrb_kind lrb_transform_kind = {sizeof(lr_transform), .store = store_transform,
                                     .push = push_transform};

/* f(v) or f(x, y, z) */
static lr_vec3 vector_arguments(lua_State *L, const char *function, const char *field)
{
    if (lua_gettop(L) != 3 || lua_type(L, 1) != LUA_TNUMBER) {
        lrb_limit_arguments(L, function, 1);
        return lrb_check_vec3(L, 1, function, field);
    }
    return (lr_vec3){lrb_check_number(L, 1, function, "x"), lrb_check_number(L, 2, function, "y"),
                     lrb_check_number(L, 3, function, "z")};
}

static int transform_translate(lua_State *L)
{
    return return_transform(L, lr_translate(vector_arguments(L, "translate", "offset")));
}

static int transform_scale(lua_State *L)
{
    if (lua_gettop(L) == 1 && lua_type(L, 1) == LUA_TNUMBER)
        return return_transform(L, lr_scale(vec3_splat(lrb_check_number(L, 1, "scale", "factor"))));
    return return_transform(L, lr_scale(vector_arguments(L, "scale", "factors")));
}

static int transform_rotate(lua_State *L)
{
    lrb_limit_arguments(L, "rotate", 2);
    lr_vec3 axis = lrb_check_vec3(L, 1, "rotate", "axis");
    double degrees = lrb_check_number(L, 2, "rotate", "degrees");
    double largest = vec3_max_abs(axis);
    if (largest == 0)
        lrb_raise(L, "rotate: axis must not be zero");
    axis = (lr_vec3){axis.x / largest, axis.y / largest, axis.z / largest};
    return return_transform(L, lr_rotate(axis, degrees));
}

static int transform_matrix(lua_State *L)
{
    double m[16];
    lrb_limit_arguments(L, "matrix", 1);
    lrb_check_numbers(L, 1, "matrix", "elements", "16 numbers, row by row", m, 16);
    if (m[12] != 0 || m[13] != 0 || m[14] != 0 || m[15] != 1)
        lrb_raise(L,
                  "matrix: the last row must be 0, 0, 0, 1, got %g, %g, %g, %g "
                  "(elements go row by row, with the translation in the last column)",
                  m[12], m[13], m[14], m[15]);
    lr_transform transform;
    memcpy(transform.m, m, sizeof transform.m);
    return return_transform(L, transform);
}

static int transform_times(lua_State *L)
{
    const lr_transform *a = lrb_check(L, 1, &lrb_transform_class, "transform *", "the left side");
    const lr_transform *b = lrb_test(L, 2, &lrb_transform_class);
    if (b)
        return return_transform(L, lr_compose(a, b));
    if (!lua_istable(L, 2) && !lrb_test(L, 2, &lrb_vec3_class))
        lrb_raise_expected(L, 2, "transform *", "the right side", "a transform or a vec3");
    lrb_push_vec3(L, lr_transform_point(a, lrb_check_vec3(L, 2, "transform *", "the point")));
    return 1;
}

static int transform_eq(lua_State *L)
{
    const lr_transform *a = lrb_test(L, 1, &lrb_transform_class);
    const lr_transform *b = lrb_test(L, 2, &lrb_transform_class);
    bool equal = a && b;
    for (int i = 0; equal && i < 12; i++)
        equal = a->m[i / 4][i % 4] == b->m[i / 4][i % 4];
    lua_pushboolean(L, equal);
    return 1;
}

static int transform_tostring(lua_State *L)
{
    const lr_transform *transform = lrb_self(L, &lrb_transform_class, "transform");
    lua_pushliteral(L, "matrix{");
    for (int row = 0; row < 3; row++) {
        const double *m = transform->m[row];
        lua_pushstring(L, lrb_format("%.14g, %.14g, %.14g, %.14g,  ", m[0], m[1], m[2], m[3]).text);
    }
    lua_pushliteral(L, "0, 0, 0, 1}");
    lua_concat(L, 5);
    return 1;
}

static int transform_inverse(lua_State *L)
{
    lr_transform inverse;
    if (!lr_invert(lrb_self(L, &lrb_transform_class, "transform:inverse"), &inverse))
        lrb_raise(L, "transform:inverse: it flattens space, so it has no inverse");
    return return_transform(L, inverse);
}

static const luaL_Reg methods[] = {{"inverse", transform_inverse}, {NULL, NULL}};

static const luaL_Reg metamethods[] = {
    {"__mul", transform_times},
    {"__eq", transform_eq},
    {"__tostring", transform_tostring},
    {NULL, NULL},
};

const lrb_class lrb_transform_class = {"transform", .methods = methods, .metamethods = metamethods};

void lrb_open_transform(lua_State *L, int rt)
{
    static const luaL_Reg constructors[] = {
        {"translate", transform_translate},
        {"rotate", transform_rotate},
        {"scale", transform_scale},
        {"matrix", transform_matrix},
        {NULL, NULL},
    };
    lrb_register(L, &lrb_transform_class);
    lrb_add_functions(L, rt, constructors);
}
