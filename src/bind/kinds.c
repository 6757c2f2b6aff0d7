#include "bind/kinds.h"

static void store_number(lua_State *L, const lrb_given *given, void *member)
{
    *(double *)member = lrb_check_number(L, given->index, given->function, given->field->name);
}

static void push_number(lua_State *L, const void *member)
{
    lua_pushnumber(L, *(const double *)member);
}

const lrb_kind lrb_number_kind = {sizeof(double), .store = store_number, .push = push_number};

static void store_positive(lua_State *L, const lrb_given *given, void *member)
{
    store_number(L, given, member);
    if (*(double *)member <= 0)
        lrb_raise_expected(L, given->index, given->function, given->field->name, "above 0");
}

static void push_positive(lua_State *L, const void *member)
{
    if (*(const double *)member > 0)
        push_number(L, member);
    else
        lua_pushnil(L);
}

const lrb_kind lrb_positive_kind = {sizeof(double), .store = store_positive, .push = push_positive};

static void store_integer(lua_State *L, const lrb_given *given, void *member)
{
    const lrb_field *field = given->field;
    *(int *)member =
        lrb_check_range(L, given->index, given->function, field->name, field->min, field->max);
}

static void push_integer(lua_State *L, const void *member)
{
    if (*(const int *)member != 0)
        lua_pushinteger(L, *(const int *)member);
    else
        lua_pushnil(L);
}

const lrb_kind lrb_integer_kind = {sizeof(int), .store = store_integer, .push = push_integer};

static void store_seed(lua_State *L, const lrb_given *given, void *member)
{
    *(int64_t *)member = lrb_check_integer(L, given->index, given->function, given->field->name);
}

static void push_seed(lua_State *L, const void *member)
{
    lua_pushinteger(L, *(const int64_t *)member);
}

const lrb_kind lrb_seed_kind = {sizeof(int64_t), .store = store_seed, .push = push_seed};

static void store_boolean(lua_State *L, const lrb_given *given, void *member)
{
    *(bool *)member = lrb_check_boolean(L, given->index, given->function, given->field->name);
}

static void push_boolean(lua_State *L, const void *member)
{
    lua_pushboolean(L, *(const bool *)member);
}

const lrb_kind lrb_boolean_kind = {sizeof(bool), .store = store_boolean, .push = push_boolean};

static void store_negated(lua_State *L, const lrb_given *given, void *member)
{
    *(bool *)member = !lrb_check_boolean(L, given->index, given->function, given->field->name);
}

static void push_negated(lua_State *L, const void *member)
{
    lua_pushboolean(L, !*(const bool *)member);
}

const lrb_kind lrb_negated_kind = {sizeof(bool), .store = store_negated, .push = push_negated};

static void store_choice(lua_State *L, const lrb_given *given, void *member)
{
    const lrb_field *field = given->field;
    *(int *)member =
        lrb_check_choice(L, given->index, given->function, field->name, field->choices);
}

_Static_assert(sizeof(lr_mode) == sizeof(int), "enums are stored as int");
const lrb_kind lrb_choice_kind = {sizeof(int), .store = store_choice};

static void store_automatic(lua_State *L, const lrb_given *given, void *member)
{
    bool on = lrb_check_boolean(L, given->index, given->function, given->field->name);
    *(lr_choice *)member = on ? LR_ON : LR_OFF;
}

static void push_automatic(lua_State *L, const void *member)
{
    if (*(const lr_choice *)member != LR_AUTO)
        lua_pushboolean(L, *(const lr_choice *)member == LR_ON);
    else
        lua_pushnil(L);
}

const lrb_kind lrb_automatic_kind = {sizeof(lr_choice), .store = store_automatic,
                                     .push = push_automatic};

static void store_string(lua_State *L, const lrb_given *given, void *member)
{
    *(const char **)member = lrb_check_string(L, given->index, given->function, given->field->name);
}

static void push_string(lua_State *L, const void *member)
{
    lua_pushstring(L, *(const char *const *)member);
}

const lrb_kind lrb_string_kind = {sizeof(char *), .store = store_string, .push = push_string};

static void store_pair(lua_State *L, const lrb_given *given, void *member)
{
    double *pair = member;
    if (lua_type(L, given->index) == LUA_TNUMBER)
        pair[0] = pair[1] = lrb_check_number(L, given->index, given->function, given->field->name);
    else
        lrb_check_numbers(L, given->index, given->function, given->field->name,
                          "a number or {u, v}", pair, 2);
}

static void push_pair(lua_State *L, const void *member)
{
    const double *pair = member;
    if (pair[0] == pair[1])
        lua_pushnumber(L, pair[0]);
    else
        lrb_push_numbers(L, pair, 2);
}

const lrb_kind lrb_pair_kind = {2 * sizeof(double), .store = store_pair, .push = push_pair};

static void store_vec3(lua_State *L, const lrb_given *given, void *member)
{
    *(lr_vec3 *)member = lrb_check_vec3(L, given->index, given->function, given->field->name);
}

static void store_color(lua_State *L, const lrb_given *given, void *member)
{
    *(lr_vec3 *)member = lrb_check_color(L, given->index, given->function, given->field->name);
}

static void push_vec3(lua_State *L, const void *member)
{
    lrb_push_vec3(L, *(const lr_vec3 *)member);
}

const lrb_kind lrb_vec3_kind = {sizeof(lr_vec3), .store = store_vec3, .push = push_vec3};
const lrb_kind lrb_color_kind = {sizeof(lr_vec3), .store = store_color, .push = push_vec3};

static void store_handle(lua_State *L, const lrb_given *given, void *member)
{
    const lrb_field *field = given->field;
    *(void **)member =
        lrb_check_handle(L, given->index, field->holds, given->function, field->name);
}

const lrb_kind lrb_handle_kind = {sizeof(void *), .store = store_handle, .keeps = true};
