/* What lua/luaray/ needs from the operating system. It goes without Lua's io and os libraries,
 * which a host may not have opened, and which know only shells and plain writes. */
#include "bind/bind.h"
#include "bind/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* ---- Clock, Ctrl-C and terminal ---- */

/* clock() -> seconds that only go forward */
static int system_clock(lua_State *L)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    lua_pushnumber(L, (double)now.tv_sec + 1e-9 * (double)now.tv_nsec);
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

/* terminal_size(stream) -> columns, rows; or nil if it is no terminal */
static int system_terminal_size(lua_State *L)
{
    struct winsize size;
    if (ioctl(fileno(check_stream(L, 1)), TIOCGWINSZ, &size) != 0) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushinteger(L, size.ws_col ? size.ws_col : 80); /* 0: nobody has told the terminal */
    lua_pushinteger(L, size.ws_row ? size.ws_row : 24);
    return 2;
}

/* write(stream, text) */
static int system_write(lua_State *L)
{
    FILE *stream = check_stream(L, 1);
    size_t size = 0;
    const char *text = luaL_checklstring(L, 2, &size);
    fwrite(text, 1, size, stream);
    fflush(stream);
    return 0;
}

/* ---- Descriptors and a child process, owned by a call's stack frame ---- */

enum { FEED, CHILD_INPUT, CHILD_OUTPUT, CHILD_MESSAGES, DESCRIPTOR_COUNT };

typedef struct {
    int fds[DESCRIPTOR_COUNT]; /* -1 where closed */
    pid_t child;               /* 0 for none */
} resources;

static void close_descriptor(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* The exit status as a shell gives it; 0 if the host has reaped the child first. */
static int wait_for_child(resources *owned)
{
    int status = 0;
    while (waitpid(owned->child, &status, 0) < 0 && errno == EINTR)
        continue;
    owned->child = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static int resources_close(lua_State *L);

static const luaL_Reg resources_metamethods[] = {
    {"__close", resources_close}, {"__gc", resources_close}, {NULL, NULL}};
static const lrb_class resources_class = {.name = "resources",
                                          .metamethods = resources_metamethods};

static int resources_close(lua_State *L)
{
    resources *owned = lrb_self(L, &resources_class, "close");
    if (owned->child) {
        kill(owned->child, SIGKILL);
        wait_for_child(owned);
    }
    for (int i = 0; i < DESCRIPTOR_COUNT; i++)
        close_descriptor(&owned->fds[i]);
    return 0;
}

static resources *push_resources(lua_State *L)
{
    resources *owned = lrb_new(L, &resources_class, sizeof *owned, 0);
    for (int i = 0; i < DESCRIPTOR_COUNT; i++)
        owned->fds[i] = -1;
    lua_toclose(L, -1);
    return owned;
}

/* ---- Files ---- */

/* Pushes all of a regular file, or nil. */
static void push_contents(lua_State *L, int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        lua_pushnil(L);
        return;
    }
    size_t size = (size_t)status.st_size;
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, size);
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(fd, bytes + done, size - done, (off_t)done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    luaL_pushresultsize(&buffer, done);
    if (done < size) {
        lua_pop(L, 1);
        lua_pushnil(L);
    }
}

/* read_file(path) -> bytes, or nil if it cannot be read */
static int system_read_file(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    int *fd = &push_resources(L)->fds[0];
    *fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not make it wait */
    push_contents(L, *fd);
    return 1;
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

/* digest(bytes) -> 32 hex digits */
static int system_digest(lua_State *L)
{
    size_t size = 0;
    const char *bytes = luaL_checklstring(L, 1, &size);
    lr_key key = lr_key_of_bytes(bytes, size);
    lua_pushstring(L, lrb_format("%016" PRIx64 "%016" PRIx64, key.high, key.low).text);
    return 1;
}

/* ---- Programs ---- */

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

/* Input is a socket, since only send() can refuse SIGPIPE without touching the host's signals.
 * Output goes to files in memory: they never fill up and block, they can be rewound, and a kill
 * leaves nothing behind. Returns 0 or an errno. */
static int start_child(resources *owned, char **argv)
{
    int *fds = owned->fds;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, &fds[FEED]) != 0)
        return errno;
    for (int i = CHILD_OUTPUT; i <= CHILD_MESSAGES; i++) {
        fds[i] = memfd_create("luaray", MFD_CLOEXEC);
        if (fds[i] < 0)
            return errno;
    }

    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO && !failure; fd++)
        failure = posix_spawn_file_actions_adddup2(&actions, fds[CHILD_INPUT + fd], fd);
    pid_t child = 0;
    if (!failure)
        failure = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    owned->child = failure ? 0 : child;
    close_descriptor(&fds[CHILD_INPUT]);
    return failure;
}

static bool send_all(int fd, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send(fd, bytes + done, size - done, MSG_NOSIGNAL);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* Sends what the function at `index` returns, until it returns nil or the child stops reading. */
static void feed_child(lua_State *L, int index, int fd)
{
    for (bool more = true; more; lua_pop(L, 1)) {
        lua_pushvalue(L, index);
        lua_call(L, 0, 1);
        size_t size = 0;
        const char *bytes = lua_tolstring(L, -1, &size);
        more = bytes && send_all(fd, bytes, size);
    }
}

/* run(argv [, feed]) -> exit status, stderr, stdout; or nil and why it did not start.
 * No shell is involved. If `feed` raises, the program is killed. */
static int system_run(lua_State *L)
{
    lua_settop(L, 2);
    char **argv = push_argv(L, 1);
    resources *owned = push_resources(L);
    int failure = start_child(owned, argv);
    if (failure) {
        errno = failure;
        return luaL_fileresult(L, false, argv[0]);
    }
    if (!lua_isnil(L, 2))
        feed_child(L, 2, owned->fds[FEED]);
    shutdown(owned->fds[FEED], SHUT_WR);
    lua_pushinteger(L, wait_for_child(owned));
    push_contents(L, owned->fds[CHILD_MESSAGES]);
    push_contents(L, owned->fds[CHILD_OUTPUT]);
    return 3;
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
        {"digest", system_digest},
        {"run", system_run},
        {NULL, NULL},
    };
    lrb_register(L, &resources_class);
    lua_pushvalue(L, native);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}
