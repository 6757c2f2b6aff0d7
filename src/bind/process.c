/* Running other programs, such as ffmpeg, for lua/luaray/. */
#include "bind/process.h"

#include "bind/bind.h"
#include "bind/interrupt.h"
#include "platform/files.h"
#include "platform/process.h"

#include <errno.h>

static int child_close(lua_State *L);

static const luaL_Reg child_metamethods[] = {
    {"__close", child_close}, {"__gc", child_close}, {NULL, NULL}};
static const lrb_class child_class = {.name = "child", .metamethods = child_metamethods};

static int child_close(lua_State *L)
{
    lr_child **child = lrb_self(L, &child_class, "close");
    lr_child_free(*child);
    *child = NULL;
    return 0;
}

/* The strings stay alive in the table at `index`. */
static char **push_argv(lua_State *L, int index)
{
    luaL_checktype(L, index, LUA_TTABLE);
    size_t count = lua_rawlen(L, index);
    if (count == 0)
        lrb_raise(L, "run: no program");
    char **argv = lua_newuserdatauv(L, (count + 1) * sizeof *argv, 0);
    for (size_t i = 0; i < count; i++) {
        luaL_argcheck(L, lua_rawgeti(L, index, (lua_Integer)i + 1) == LUA_TSTRING, index,
                      "not all strings");
        argv[i] = (char *)lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    argv[count] = NULL;
    return argv;
}

static void check_interrupt(lua_State *L, lrb_hook before)
{
    if (lrb_interrupted(L, before))
        lrb_raise(L, "interrupted!");
}

static bool write_all(lua_State *L, lr_child *child, const char *bytes, size_t size)
{
    lrb_hook before = lrb_get_hook(L);
    for (size_t done = 0, count; done < size; done += count) {
        int cause = lr_child_write(child, bytes + done, size - done, &count);
        check_interrupt(L, before);
        if (cause != 0)
            return false;
    }
    return true;
}

/* Sends what the function at `index` returns, until it returns nil or the child stops reading. */
static void feed(lua_State *L, int index, lr_child *child)
{
    for (bool more = true; more; lua_pop(L, 1)) {
        lua_pushvalue(L, index);
        lua_call(L, 0, 1);
        size_t size = 0;
        const char *bytes = lua_tolstring(L, -1, &size);
        more = bytes && write_all(L, child, bytes, size);
    }
}

/* Pushes nil if it cannot be read. */
static void push_output(lua_State *L, lr_child *child, lr_child_stream stream)
{
    int file;
    size_t size, count;
    if (lr_child_output(child, stream, &file, &size) == 0) {
        luaL_Buffer buffer;
        int cause = lr_file_read(file, luaL_buffinitsize(L, &buffer, size), size, &count);
        luaL_pushresultsize(&buffer, count);
        if (cause == 0)
            return;
        lua_pop(L, 1);
    }
    lua_pushnil(L);
}

/* run(argv [, feed]) -> exit status, stderr, stdout; or nil and why it did not start.
 * No shell is involved. If `feed` raises, or after Ctrl-C, the program is killed. */
static int run(lua_State *L)
{
    lua_settop(L, 2);
    char **argv = push_argv(L, 1);
    lr_child **child = lrb_new(L, &child_class, sizeof *child, 0);
    *child = NULL;
    lua_toclose(L, -1);
    int failure = lr_child_start(argv, child);
    if (failure) {
        errno = failure;
        return luaL_fileresult(L, false, argv[0]);
    }
    if (!lua_isnil(L, 2))
        feed(L, 2, *child);
    int status;
    for (lrb_hook before = lrb_get_hook(L); !lr_child_wait(*child, &status);)
        check_interrupt(L, before);
    lua_pushinteger(L, status);
    push_output(L, *child, LR_CHILD_STDERR);
    push_output(L, *child, LR_CHILD_STDOUT);
    return 3;
}

void lrb_open_process(lua_State *L, int native)
{
    lrb_register(L, &child_class);
    lua_pushcfunction(L, run);
    lua_setfield(L, native, "run");
}
