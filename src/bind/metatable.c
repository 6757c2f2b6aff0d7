#include "bind/metatable.h"

#include "bind/fields.h"

/* A metatable holds its table of methods under this key, which no script can make. */
static const char methods_key = 0;

void lrb_push_methods(lua_State *L, const lrb_class *type)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, type);
    lua_rawgetp(L, -1, &methods_key);
    lua_remove(L, -2);
}

/* For metamethods, which the debug library can call with anything. */
static const lrb_class *class_of_self(lua_State *L)
{
    const lrb_class *type = lrb_class_of(L, 1);
    if (!type)
        lrb_raise_expected(L, 1, "luaray", "self", "one of luaray's objects");
    return type;
}

/* Raises for the key at index 2. */
static _Noreturn void raise_unknown_member(lua_State *L, const lrb_class *type)
{
    lrb_push_field_names(L, type->fields);
    int names = lua_gettop(L);
    lrb_push_methods(L, type);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lua_pushvalue(L, -2);
        lua_rawseti(L, names, (lua_Integer)lua_rawlen(L, names) + 1);
    }
    lua_settop(L, names);
    lrb_raise_unknown(L, 2, type->name, "field");
}

static bool push_method(lua_State *L, const lrb_class *type)
{
    lrb_push_methods(L, type);
    lua_pushvalue(L, 2);
    return lua_rawget(L, -2) != LUA_TNIL;
}

int lrb_index(lua_State *L)
{
    const lrb_class *type = class_of_self(L);
    lua_settop(L, 2);
    if (type->item && lua_type(L, 2) == LUA_TNUMBER)
        return type->item(L);
    if (push_method(L, type))
        return 1;
    const lrb_field *field = lrb_find_field(L, 2, type->fields);
    if (!field)
        raise_unknown_member(L, type);
    lua_settop(L, 1);
    lrb_self(L, type, type->name);
    if (field->get)
        field->get(L, field);
    else
        lrb_push_field(L, type, field);
    return 1;
}

static int object_newindex(lua_State *L)
{
    const lrb_class *type = class_of_self(L);
    lua_settop(L, 3);
    const lrb_field *field = lrb_find_field(L, 2, type->fields);
    if (field && field->kind) {
        lrb_assign_field(L, type, field);
        return 0;
    }
    if (!field && !push_method(L, type) && !(type->item && lua_type(L, 2) == LUA_TNUMBER))
        raise_unknown_member(L, type);
    lrb_raise(L, "%s: field %s is read-only%s", type->name, lrb_show(L, 2).text,
              type->record || type->closable ? "" : " (make a new value instead)");
}

static int object_tostring(lua_State *L)
{
    const lrb_class *type = class_of_self(L);
    void *memory = lua_touserdata(L, 1);
    lua_pushfstring(L, "%s%s: %p", type->name, lrb_is_closed(type, memory) ? " (closed)" : "",
                    memory);
    return 1;
}

static int object_gc(lua_State *L)
{
    if (class_of_self(L)->boxed)
        lrb_close(L, lua_touserdata(L, 1));
    return 0;
}

static int object_close(lua_State *L)
{
    const lrb_class *type = lrb_class_of(L, 1);
    if (!type || !type->closable) {
        type = lua_touserdata(L, lua_upvalueindex(1));
        lrb_raise_bad_self(L, type, lrb_format("%s:close", type->name).text);
    }
    lrb_close(L, lua_touserdata(L, 1));
    for (int slot = 1;; slot++) { /* let go of what it kept alive */
        lua_pushnil(L);
        if (!lua_setiuservalue(L, 1, slot))
            return 0;
    }
}

static void push_close(lua_State *L, const lrb_class *type)
{
    lua_pushlightuserdata(L, (void *)type);
    lua_pushcclosure(L, object_close, 1);
}

static void push_new_methods(lua_State *L, const lrb_class *type)
{
    lua_newtable(L);
    if (type->base && type->base->methods)
        luaL_setfuncs(L, type->base->methods, 0);
    if (type->methods)
        luaL_setfuncs(L, type->methods, 0);
    if (type->record) {
        lrb_push_set_method(L, type);
        lua_setfield(L, -2, "set");
    }
    if (type->closable) {
        push_close(L, type);
        lua_setfield(L, -2, "close");
    }
}

void lrb_register(lua_State *L, const lrb_class *type)
{
    static const luaL_Reg common[] = {{"__index", lrb_index},
                                      {"__newindex", object_newindex},
                                      {"__tostring", object_tostring},
                                      {NULL, NULL}};
    lua_newtable(L);
    luaL_setfuncs(L, common, 0);
    if (type->metamethods)
        luaL_setfuncs(L, type->metamethods, 0);
    if (type->boxed) {
        lua_pushcfunction(L, object_gc);
        lua_setfield(L, -2, "__gc");
    }
    if (type->closable) {
        push_close(L, type);
        lua_setfield(L, -2, "__close");
    }
    lua_pushfstring(L, "luaray.%s", type->name);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__name");
    lua_setfield(L, -2, "__metatable");
    push_new_methods(L, type);
    lua_rawsetp(L, -2, &methods_key);
    lrb_set_class_metatable(L, type);
}

void lrb_add_functions(lua_State *L, int table, const luaL_Reg *functions)
{
    lua_pushvalue(L, table);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}
