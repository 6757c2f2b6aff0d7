#include "bind/formula/mistakes.h"

#include "bind/formula/recorded.h"
#include "formula/graph.h"

#include <string.h>

/* What to write for the functions of Lua's math that rt.math lacks. */
static const struct {
    const char *name, *instead;
} replacements[] = {
    {"ceil", "-rt.math.floor(-x)"},
    {"fmod", "x % y"},
    {"modf", "rt.math.floor and rt.math.fract"},
    {"rad", "x * math.pi / 180"},
    {"deg", "x * 180 / math.pi"},
    {"pow", "x ^ y"},
    {"random", "rt.math.hash or rt.math.noise"},
    {"tointeger", "rt.math.floor"},
};

/* The name in Lua's math of the function that raised the error, or NULL. It stays on the stack. */
static const char *failed_math_function(lua_State *L)
{
    lua_Debug frame;
    if (!lua_getstack(L, 1, &frame) || !lua_getinfo(L, "f", &frame))
        return NULL;
    int function = lua_gettop(L);
    if (lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE) != LUA_TTABLE ||
        lua_getfield(L, -1, "math") != LUA_TTABLE)
        return NULL;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING && lua_rawequal(L, -1, function))
            return lua_tostring(L, -2);
    return NULL;
}

static lrb_text advice_on_math(const char *name)
{
    for (size_t i = 0; i < sizeof replacements / sizeof *replacements; i++)
        if (strcmp(name, replacements[i].name) == 0)
            return lrb_format("%s", replacements[i].instead);
    return lrb_format("rt.math.%s", name);
}

int lrb_explain_mistake(lua_State *L)
{
    const char *message = lua_type(L, 1) == LUA_TSTRING ? lua_tostring(L, 1) : "";
    const char *name = strstr(message, "luaray.recorded") ? failed_math_function(L) : NULL;
    if (name)
        lua_pushfstring(L, "%s: math.%s cannot take a recorded value: use %s", message, name,
                        advice_on_math(name).text);
    else if (strstr(message, "'for'") && strstr(message, "recorded"))
        lua_pushfstring(L,
                        "%s: a loop in a formula runs a fixed number of times: loop to the "
                        "most, and keep or drop each turn with rt.math.select",
                        message);
    else if (strstr(message, "nil value (local 'at')"))
        lua_pushfstring(L, "%s: only a formula on a surface is given `at`", message);
    else
        lua_settop(L, 1);
    return 1;
}

static bool is_number(lua_State *L, int index)
{
    const lrb_class *type = lrb_class_of(L, index);
    return lua_type(L, index) == LUA_TNUMBER ||
           (type && type->base == &lrb_recorded_class && type->kind == LRB_RECORDED_NUMBER);
}

void lrb_check_result(lua_State *L, int source, int result, const lrb_given *given,
                      bool may_give_color)
{
    const char *mistake = NULL;
    if (lua_isnil(L, result))
        mistake = may_give_color ? "returned nothing: end it with `return` and a number or a colour"
                                 : "returned nothing: end it with `return` and a number";
    else if (lua_isboolean(L, result))
        mistake = "returned true or false: return a number, with rt.math.step or rt.math.select "
                  "in place of a comparison";
    else if (may_give_color && is_number(L, result) && is_number(L, result + 2))
        mistake = "returned three numbers: for a colour, return rt.vec3(r, g, b)";
    if (!mistake)
        return;
    lua_Debug function;
    lua_pushvalue(L, source);
    lua_getinfo(L, ">S", &function);
    lrb_raise(L, "%s: the function for %s, at %s:%d, %s", given->function, given->field->name,
              function.short_src, function.linedefined, mistake);
}

void lrb_warn_of_unused_steps(lua_State *L, int recording, const lr_term outputs[3])
{
    const lr_recorder *recorder = ((const lrb_box *)lua_touserdata(L, recording))->handle;
    size_t count = recorder->nodes.count;
    bool *used = memset(lua_newuserdatauv(L, count, 0), 0, count);
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < 3; j++)
            used[recorder->nodes.items[i].arguments[j]] = used[outputs[j].node] = true;
    if (lua_getiuservalue(L, recording, LRB_STEPS_SLOT) != LUA_TTABLE)
        return;
    int steps = lua_gettop(L);
    lua_newtable(L); /* the lines with a result that is used: a loop's last turn may waste one */
    for (size_t i = 1; i < count; i++) {
        if (used[i] && lua_rawgeti(L, steps, (lua_Integer)i) == LUA_TSTRING) {
            lua_pushboolean(L, true);
            lua_rawset(L, steps + 1);
        }
        lua_settop(L, steps + 1);
    }
    for (size_t i = 1; i < count; i++, lua_settop(L, steps + 1)) {
        if (lua_rawgeti(L, steps, (lua_Integer)i) != LUA_TSTRING)
            continue;
        lua_pushvalue(L, -1);
        if (lua_rawget(L, steps + 1) != LUA_TNIL)
            continue;
        lua_pushfstring(
            L,
            "%s. If it is tested with ==, ~= or `if`, every point takes the same branch: "
            "use rt.math.select or rt.math.mix",
            lua_tostring(L, -2));
        if (!lrb_warn(L, lua_tostring(L, -1)))
            lua_error(L);
        return;
    }
}
