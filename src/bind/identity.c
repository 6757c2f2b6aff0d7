#include "bind/identity.h"

static const char known_key = 0;

void lrb_open_identity(lua_State *L)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &known_key) == LUA_TNIL) {
        lrb_push_weak_table(L, "v");
        lua_rawsetp(L, LUA_REGISTRYINDEX, &known_key);
    }
    lua_pop(L, 1);
}

void lrb_remember(lua_State *L, int index)
{
    const lrb_box *box = lua_touserdata(L, index);
    if (!box->handle) /* a list has none, and every unset field would then read as that list */
        return;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &known_key);
    lua_pushvalue(L, index);
    lua_rawsetp(L, -2, box->handle);
    lua_pop(L, 1);
}

static bool top_holds(lua_State *L, const void *handle)
{
    const lrb_box *box = lua_touserdata(L, -1);
    return box && box->handle == handle;
}

static int adopt(lua_State *L)
{
    const lrb_class *family = lua_touserdata(L, 1);
    void *handle = lua_touserdata(L, 2);
    const lrb_class *type = family;
    if (family->kind_of)
        type = lrb_class_of_kind(L, family, family->kind_of(handle));
    if (!type)
        lrb_raise(L, "luaray: this kind of %s has no Lua class", family->name);
    lrb_box *box = lrb_new_record(L, type);
    box->handle = lr_retain(handle);
    box->adopted = true;
    lrb_remember(L, lua_gettop(L));
    return 1;
}

void lrb_identify(lua_State *L, const lrb_class *family, void *handle)
{
    if (handle && top_holds(L, handle))
        return;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &known_key);
    lua_rawgetp(L, -1, handle);
    lua_replace(L, -3);
    lua_pop(L, 1);
    if (!handle || top_holds(L, handle))
        return;
    /* Making the box can raise, or run a finalizer that drops the last other reference. */
    lr_retain(handle);
    lua_pushcfunction(L, adopt);
    lua_pushlightuserdata(L, (void *)family);
    lua_pushlightuserdata(L, handle);
    int status = lua_pcall(L, 2, 1, 0);
    lr_release(handle);
    if (status != LUA_OK)
        lua_error(L);
    lua_replace(L, -2);
}
