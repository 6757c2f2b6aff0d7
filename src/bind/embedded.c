/* Runs the files of lua/luaray/, which the build compiles in, apart from the host's modules. */
#include "bind/bind.h"

#include <string.h>

typedef struct {
    const char *name;
    const unsigned char *text;
    size_t size;
} embedded_file;

static const embedded_file files[] = {
#include "lua_sources.inc"
};

static const char module_prefix[] = "luaray.";

static const embedded_file *find_file(const char *module)
{
    if (strncmp(module, module_prefix, strlen(module_prefix)) != 0)
        return NULL;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        if (strcmp(files[i].name, module + strlen(module_prefix)) == 0)
            return &files[i];
    }
    return NULL;
}

/* The `require` of our files. Its upvalues are their environment and their loaded modules. */
static int require_embedded(lua_State *L)
{
    int environment = lua_upvalueindex(1), loaded = lua_upvalueindex(2);
    const char *module = luaL_checkstring(L, 1);
    if (lua_getfield(L, loaded, module) != LUA_TNIL)
        return 1;
    const embedded_file *file = find_file(module);
    if (!file)
        lrb_raise(L, "module '%s' is not part of luaray", module);
    lrb_text chunk = lrb_format(LRB_CHUNK_PREFIX "%s.lua", file->name);
    if (luaL_loadbufferx(L, (const char *)file->text, file->size, chunk.text, "t") != LUA_OK)
        return lua_error(L);
    lua_pushvalue(L, environment);
    lua_setupvalue(L, -2, 1);
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    if (lua_isnil(L, -1))
        lua_pushboolean(L, true);
    lua_pushvalue(L, -1);
    lua_setfield(L, loaded, module);
    return 1;
}

/* A table that falls back on the host's globals, so that our files cannot change those. */
static void push_environment(lua_State *L)
{
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushglobaltable(L);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
}

void lrb_run_embedded(lua_State *L, int rt, int native)
{
    push_environment(L);
    lua_pushvalue(L, -1);
    lua_newtable(L);
    lua_pushvalue(L, rt);
    lua_setfield(L, -2, "luaray.core");
    lua_pushvalue(L, native);
    lua_setfield(L, -2, "luaray.native");
    lua_pushcclosure(L, require_embedded, 2);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "require");
    lua_pushliteral(L, "luaray.init");
    lua_call(L, 1, 0);
    lua_pop(L, 1);
}
