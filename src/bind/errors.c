#include "bind/errors.h"

#include "bind/class.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 40, LONGEST_QUOTE = 60 };

lrb_text lrb_format(const char *format, ...)
{
    lrb_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static lrb_text show_number(lua_State *L, int index)
{
    if (lua_isinteger(L, index))
        return lrb_format("%lld", (long long)lua_tointeger(L, index));
    double number = lua_tonumber(L, index);
    return isnan(number) ? lrb_format("nan") : lrb_format("%.14g", number);
}

static lrb_text show_string(lua_State *L, int index)
{
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length)
        return lrb_format("a binary string of %zu bytes", length);
    return lrb_format("'%.*s%s'", LONGEST_QUOTE, text, length > LONGEST_QUOTE ? "..." : "");
}

lrb_text lrb_show(lua_State *L, int index)
{
    const lrb_class *type = lrb_class_of(L, index);
    if (type)
        return lrb_with_article(type->name);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return lrb_format("nil");
    case LUA_TBOOLEAN:
        return lrb_format("%s", lua_toboolean(L, index) ? "true" : "false");
    case LUA_TNUMBER:
        return show_number(L, index);
    case LUA_TSTRING:
        return show_string(L, index);
    case LUA_TFUNCTION:
        return lrb_format("a function (is a call missing?)");
    case LUA_TTABLE:
        if (lua_rawlen(L, index) > 0)
            return lrb_format("a table of length %zu", (size_t)lua_rawlen(L, index));
        return lrb_format("a table");
    default:
        return lrb_format("a %s", luaL_typename(L, index));
    }
}

lrb_text lrb_with_article(const char *noun)
{
    return lrb_format("%s %s", strchr("aeio", noun[0]) ? "an" : "a", noun);
}

bool lrb_refuse(lr_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = LR_ERROR_ARGUMENT;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static void push_user_position(lua_State *L)
{
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        bool ours = strncmp(frame.source, LRB_CHUNK_PREFIX, strlen(LRB_CHUNK_PREFIX)) == 0;
        if (frame.currentline > 0 && !ours) {
            lua_pushfstring(L, "%s:%d: ", frame.short_src, frame.currentline);
            return;
        }
    }
    lua_pushliteral(L, "");
}

void lrb_raise_top(lua_State *L)
{
    push_user_position(L);
    lua_insert(L, -2);
    lua_concat(L, 2);
    lua_error(L);
    __builtin_unreachable();
}

void lrb_raise(lua_State *L, const char *format, ...)
{
    char message[sizeof(lr_error) + sizeof(lrb_text)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    luaL_checkstack(L, 2, NULL);
    lua_pushstring(L, message);
    lrb_raise_top(L);
}

void lrb_raise_error(lua_State *L, const char *function, const lr_error *error)
{
    lrb_raise(L, "%s: %s", function, error->message);
}

void lrb_raise_expected(lua_State *L, int index, const char *function, const char *field,
                        const char *expected)
{
    lrb_raise(L, "%s: %s must be %s, got %s", function, field, expected, lrb_show(L, index).text);
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours; letter case is ignored. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = smaller(best, cost[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1])));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

/* How unlikely it is that `name` is a mistyped `candidate`. LONGEST_NAME means no match. */
static int typo_cost(const char *name, const char *candidate)
{
    int length = (int)strnlen(name, LONGEST_NAME + 1);
    int candidate_length = (int)strnlen(candidate, LONGEST_NAME + 1);
    if (length > LONGEST_NAME || candidate_length > LONGEST_NAME)
        return LONGEST_NAME;
    int distance = edit_distance(name, length, candidate, candidate_length);
    int shorter = smaller(length, candidate_length);
    if (distance < shorter && distance <= (length + 2) / 3)
        return distance;
    /* "depth" for "max_depth", "samples_per_pixel" for "samples" */
    bool contained = shorter >= 3 && (strstr(name, candidate) || strstr(candidate, name));
    return contained ? distance : LONGEST_NAME;
}

void lrb_push_suggestion(lua_State *L, const char *name, int names)
{
    names = lua_absindex(L, names);
    int best = LONGEST_NAME;
    lua_pushnil(L);
    for (lua_Integer i = 1; lua_rawgeti(L, names, i) == LUA_TSTRING; i++) {
        int cost = typo_cost(name, lua_tostring(L, -1));
        if (cost < best) {
            best = cost;
            lua_copy(L, -1, -2);
        }
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

void lrb_raise_unknown(lua_State *L, int index, const char *function, const char *noun)
{
    int names = lua_gettop(L);
    luaL_checkstack(L, 8, NULL);
    lrb_text given = lrb_show(L, index);
    lrb_push_suggestion(L, lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "", names);
    if (!lua_isnil(L, -1))
        lrb_raise(L, "%s: unknown %s %s (did you mean '%s'?)", function, noun, given.text,
                  lua_tostring(L, -1));
    if (lua_rawlen(L, names) == 0)
        lrb_raise(L, "%s: unknown %s %s", function, noun, given.text);

    lua_pushfstring(L, "%s: unknown %s %s (expected one of: ", function, noun, given.text);
    lua_Integer count = (lua_Integer)lua_rawlen(L, names);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, names, i);
        lua_pushstring(L, i < count ? ", " : ")");
        lua_concat(L, 3);
    }
    lrb_raise_top(L);
}
