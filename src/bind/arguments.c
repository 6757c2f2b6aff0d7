#include "bind/arguments.h"

#include <math.h>
#include <string.h>

double lrb_check_number(lua_State *L, int index, const char *function, const char *field)
{
    if (lua_type(L, index) != LUA_TNUMBER)
        lrb_raise_expected(L, index, function, field, "a number");
    double number = lua_tonumber(L, index);
    if (!isfinite(number))
        lrb_raise_expected(L, index, function, field, "a finite number");
    return number;
}

lua_Integer lrb_check_integer(lua_State *L, int index, const char *function, const char *field)
{
    int whole = 0;
    lua_Integer integer = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (!whole)
        lrb_raise_expected(L, index, function, field, "an integer");
    return integer;
}

int lrb_check_range(lua_State *L, int index, const char *function, const char *field, int min,
                    int max)
{
    int whole = 0;
    lua_Integer integer = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (!whole || integer < min || integer > max)
        lrb_raise_expected(L, index, function, field,
                           lrb_format("an integer from %d to %d", min, max).text);
    return (int)integer;
}

bool lrb_check_boolean(lua_State *L, int index, const char *function, const char *field)
{
    if (!lua_isboolean(L, index))
        lrb_raise_expected(L, index, function, field, "true or false");
    return lua_toboolean(L, index);
}

const char *lrb_check_string(lua_State *L, int index, const char *function, const char *field)
{
    if (lua_type(L, index) != LUA_TSTRING)
        lrb_raise_expected(L, index, function, field, "a string");
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length)
        lrb_raise_expected(L, index, function, field, "a string without zero bytes");
    return text;
}

int lrb_check_choice(lua_State *L, int index, const char *function, const char *field,
                     const char *const *choices)
{
    const char *name = lrb_check_string(L, index, function, field);
    for (int i = 0; choices[i]; i++) {
        if (strcmp(name, choices[i]) == 0)
            return i;
    }
    index = lua_absindex(L, index);
    lua_newtable(L);
    for (int i = 0; choices[i]; i++) {
        lua_pushstring(L, choices[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lrb_raise_unknown(L, index, function, field);
}

void lrb_check_table(lua_State *L, int index, const char *function, const char *field)
{
    if (!lua_istable(L, index))
        lrb_raise_expected(L, index, function, field, "a table");
}

size_t lrb_check_list(lua_State *L, int index, const char *function, const char *field,
                      const char *expected)
{
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        lrb_raise_expected(L, index, function, field, expected);
    size_t length = lua_rawlen(L, index);
    if (length == 0) {
        lua_pushnil(L);
        if (lua_next(L, index))
            lrb_raise(L, "%s: %s must be %s, got a table with the key %s", function, field,
                      expected, lrb_show(L, -2).text);
    }
    return length;
}

void lrb_limit_arguments(lua_State *L, const char *function, int count)
{
    int given = lua_gettop(L);
    while (given > count && lua_isnil(L, given))
        given--;
    if (given > count)
        lrb_raise(L, "%s: too many arguments (%s is extra)", function, lrb_show(L, given).text);
    lua_settop(L, count);
}

bool lrb_to_numbers(lua_State *L, int index, double *numbers, int count)
{
    if (!lua_istable(L, index) || lua_rawlen(L, index) != (lua_Unsigned)count)
        return false;
    for (int i = 0; i < count; i++) {
        numbers[i] = lua_rawgeti(L, index, i + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
        lua_pop(L, 1);
        if (!isfinite(numbers[i]))
            return false;
    }
    return true;
}

void lrb_check_numbers(lua_State *L, int index, const char *function, const char *field,
                       const char *expected, double *numbers, int count)
{
    if (lrb_to_numbers(L, index, numbers, count))
        return;
    index = lua_absindex(L, index);
    if (lua_istable(L, index) && lua_rawlen(L, index) == (lua_Unsigned)count) {
        for (int i = 1; i <= count; i++) {
            lua_rawgeti(L, index, i);
            lrb_check_number(L, -1, function, lrb_format("%s[%d]", field, i).text);
            lua_pop(L, 1);
        }
    }
    lrb_raise_expected(L, index, function, field, expected);
}

void lrb_push_numbers(lua_State *L, const double *numbers, int count)
{
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_rawseti(L, -2, i + 1);
    }
}
