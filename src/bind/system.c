/* What lua/luaray/ needs from the operating system. It goes without Lua's io and os libraries,
 * which a host may not have opened, and which know only shells and plain writes. */
#include "bind/bind.h"
#include "bind/interrupt.h"
#include "bind/process.h"
#include "io/file.h"
#include "platform/clock.h"
#include "platform/terminal.h"

#include <inttypes.h>

/* clock() -> seconds that only go forward */
static int system_clock(lua_State *L)
{
    lua_pushnumber(L, lr_now());
    return 1;
}

/* check_interrupt(function): raises after Ctrl-C, which by itself does not reach a coroutine */
static int system_check_interrupt(lua_State *L)
{
    const char *function = luaL_checkstring(L, 1);
    if (lrb_interrupted(L, lrb_get_hook(L)))
        lrb_raise(L, "%s: interrupted!", function);
    return 0;
}

static FILE *check_stream(lua_State *L, int index)
{
    static const char *const names[] = {"stdout", "stderr", NULL};
    return luaL_checkoption(L, index, NULL, names) == 0 ? stdout : stderr;
}

/* terminal_size(stream) -> columns, rows, width, height; or nil if it is no terminal.
 * The last two are in pixels, and 0 if unknown. */
static int system_terminal_size(lua_State *L)
{
    lr_terminal_size size;
    if (!lr_terminal_measure(check_stream(L, 1), &size)) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushinteger(L, size.columns);
    lua_pushinteger(L, size.rows);
    lua_pushinteger(L, size.width);
    lua_pushinteger(L, size.height);
    return 4;
}

/* write(stream, text) */
static int system_write(lua_State *L)
{
    FILE *stream = check_stream(L, 1);
    size_t size = 0;
    const char *text = luaL_checklstring(L, 2, &size);
    lr_terminal_write(stream, text, size);
    return 0;
}

static int push_buffer(lua_State *L)
{
    const lr_buffer *buffer = lua_touserdata(L, 1);
    lua_pushlstring(L, (const char *)buffer->bytes, buffer->size);
    return 1;
}

/* read_file(path) -> bytes, or nil if it cannot be read */
static int system_read_file(lua_State *L)
{
    lr_buffer contents;
    lr_error error;
    if (!lr_read_file(luaL_checkstring(L, 1), &contents, &error)) {
        if (error.status == LR_ERROR_MEMORY)
            lrb_raise(L, "%s", error.message);
        lua_pushnil(L);
        return 1;
    }
    lua_pushcfunction(L, push_buffer);
    lua_pushlightuserdata(L, &contents);
    int status = lua_pcall(L, 1, 1, 0);
    lr_buffer_free(&contents);
    return status == LUA_OK ? 1 : lua_error(L);
}

/* write_file(function, path, bytes): atomic; `function` is named in errors */
static int system_write_file(lua_State *L)
{
    const char *function = luaL_checkstring(L, 1);
    const char *path = lrb_check_string(L, 2, function, "path");
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 3, &size);
    lr_error error;
    if (!lr_write_file(path, bytes, size, &error))
        lrb_raise_error(L, function, &error);
    return 0;
}

/* split_path(path) -> its folder with the last separator, its base name */
static int system_split_path(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1), *name = lr_path_base_name(path);
    lua_pushlstring(L, path, (size_t)(name - path));
    lua_pushstring(L, name);
    return 2;
}

/* digest(bytes) -> 32 hex digits */
static int system_digest(lua_State *L)
{
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 1, &size);
    lr_key key = lr_key_of_bytes(bytes, size);
    lua_pushstring(L, lrb_format("%016" PRIx64 "%016" PRIx64, key.high, key.low).text);
    return 1;
}

void lrb_open_system(lua_State *L, int native)
{
    static const luaL_Reg functions[] = {
        {"clock", system_clock},
        {"check_interrupt", system_check_interrupt},
        {"terminal_size", system_terminal_size},
        {"write", system_write},
        {"read_file", system_read_file},
        {"write_file", system_write_file},
        {"split_path", system_split_path},
        {"digest", system_digest},
        {NULL, NULL},
    };
    lrb_open_process(L, native);
    lua_pushvalue(L, native);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}
