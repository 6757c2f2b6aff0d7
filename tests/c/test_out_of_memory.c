/* Runs each scenario of out_of_memory.lua again and again, failing its first allocation, then its
 * second, and so on. The linker's --wrap (see mk/test.mk) sends luaray's calls here. */
#include "luaray_lua.h"

#include <errno.h>
#include <ftw.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* ---- Failing on cue ---- */

typedef enum { C_MEMORY, THREADS, LUA_MEMORY } resource;

static resource failing;
static atomic_long countdown; /* the request that brings it to 0 fails */
static atomic_bool has_failed;

static bool must_fail(resource wanted)
{
    if (wanted != failing)
        return false;
    long left = atomic_fetch_sub(&countdown, 1) - 1;
    /* Lua collects its garbage and asks once more before it gives up. */
    if (left != 0 && !(wanted == LUA_MEMORY && left == -1 && has_failed))
        return false;
    has_failed = true;
    errno = ENOMEM;
    return true;
}

/* ---- Blocks in use, by address: libc's own, which luaray may free, must not count ---- */

enum { MAX_BLOCKS = 1 << 16 };

static void *blocks[MAX_BLOCKS];
static size_t block_count;
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;

static void *remember(void *block)
{
    pthread_mutex_lock(&blocks_lock);
    if (block_count == MAX_BLOCKS)
        abort();
    if (block)
        blocks[block_count++] = block;
    pthread_mutex_unlock(&blocks_lock);
    return block;
}

static void forget(const void *block)
{
    pthread_mutex_lock(&blocks_lock);
    for (size_t i = block_count; i-- > 0;)
        if (blocks[i] == block) {
            blocks[i] = blocks[--block_count];
            break;
        }
    pthread_mutex_unlock(&blocks_lock);
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void __real_free(void *block);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);

void *__wrap_malloc(size_t size)
{
    return must_fail(C_MEMORY) ? NULL : remember(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return must_fail(C_MEMORY) ? NULL : remember(__real_calloc(count, size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return must_fail(C_MEMORY) ? NULL : remember(__real_aligned_alloc(alignment, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    bool shrinks = block && size <= malloc_usable_size(block); /* which a caller can do without */
    if (!shrinks && must_fail(C_MEMORY))
        return NULL;
    forget(block);
    return remember(__real_realloc(block, size));
}

void __wrap_free(void *block)
{
    forget(block);
    __real_free(block);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    return must_fail(THREADS) ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}

static void *lua_memory(void *user, void *block, size_t old_size, size_t size)
{
    (void)user;
    (void)old_size;
    if (size == 0) {
        __real_free(block);
        return NULL;
    }
    return must_fail(LUA_MEMORY) ? NULL : __real_realloc(block, size);
}

/* ---- Scenarios ---- */

static char folder[] = "/tmp/luaray-memory-XXXXXX";

typedef struct {
    bool succeeded, was_disturbed;
    char text[1024]; /* the scenario's result, or its error */
} outcome;

/* Leaves the function to run, and its argument, on the stack. */
static void push_scenario(lua_State *L, const char *name)
{
    luaL_openlibs(L);
    if (strcmp(name, "loading") == 0) {
        lua_pushcfunction(L, luaopen_luaray);
    } else {
        luaL_requiref(L, "luaray", luaopen_luaray, 0);
        assert_int_equal(luaL_dofile(L, "tests/c/out_of_memory.lua"), LUA_OK);
        assert_int_equal(lua_getfield(L, -1, name), LUA_TFUNCTION);
    }
    lua_pushstring(L, folder);
}

/* Fails request number `nth`, or none for 0. */
static outcome run_scenario(const char *name, resource kind, long nth)
{
    lua_State *L = lua_newstate(lua_memory, NULL);
    push_scenario(L, name);

    failing = kind;
    has_failed = false;
    countdown = nth;
    outcome result = {.succeeded = lua_pcall(L, 1, 1, 0) == LUA_OK};
    countdown = -2;
    result.was_disturbed = has_failed;

    snprintf(result.text, sizeof result.text, "%s", lua_isstring(L, -1) ? lua_tostring(L, -1) : "");
    lua_close(L);
    size_t leaked = block_count;
    block_count = 0;
    if (leaked)
        fail_msg("%zu blocks leaked after request %ld failed: %s", leaked, nth, result.text);
    return result;
}

static bool names_cause(const char *message, resource kind)
{
    if (kind == THREADS)
        return strstr(message, "thread");
    /* The second is how luaL_checkstack reports a stack that cannot grow. */
    return strstr(message, " memory") || (kind == LUA_MEMORY && strstr(message, "stack overflow"));
}

/* Returns how many requests the scenario makes. */
static long fail_each_request(const char *name, resource kind)
{
    const outcome undisturbed = run_scenario(name, kind, 0);
    if (!undisturbed.succeeded)
        fail_msg("%s", undisturbed.text);

    for (long nth = 1;; nth++) {
        outcome result = run_scenario(name, kind, nth);
        if (!result.was_disturbed)
            return nth - 1;
        if (result.succeeded) {
            /* Lua does without some of its memory, such as a larger table of strings. */
            if (kind != LUA_MEMORY || strcmp(result.text, undisturbed.text) != 0)
                fail_msg("request %ld failed without an error, giving: %s", nth, result.text);
        } else if (!names_cause(result.text, kind)) {
            fail_msg("request %ld failed, and the error hides why: %s", nth, result.text);
        }
    }
}

static void c_memory(void **name)
{
    assert_true(fail_each_request(*name, C_MEMORY) > 0);
}

static void lua_heap(void **name)
{
    assert_true(fail_each_request(*name, LUA_MEMORY) > 0);
}

static void threads(void **name)
{
    assert_true(fail_each_request(*name, THREADS) > 0);
}

static int make_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static int remove_folder(void **state)
{
    (void)state;
    return nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

#define FAIL_EACH(kind, scenario)                                                                  \
    {                                                                                              \
#scenario " without " #kind, kind, NULL, NULL, #scenario                                   \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAIL_EACH(lua_heap, loading),    FAIL_EACH(c_memory, shapes),
        FAIL_EACH(lua_heap, shapes),     FAIL_EACH(c_memory, textures),
        FAIL_EACH(lua_heap, textures),   FAIL_EACH(c_memory, model),
        FAIL_EACH(lua_heap, model),      FAIL_EACH(c_memory, files),
        FAIL_EACH(lua_heap, files),      FAIL_EACH(c_memory, slices),
        FAIL_EACH(lua_heap, slices),     FAIL_EACH(c_memory, job),
        FAIL_EACH(lua_heap, job),        FAIL_EACH(threads, job),
        FAIL_EACH(c_memory, scans),      FAIL_EACH(c_memory, glass),
        FAIL_EACH(c_memory, scene_file), FAIL_EACH(lua_heap, scene_file),
        FAIL_EACH(c_memory, formulas),   FAIL_EACH(lua_heap, formulas),
        FAIL_EACH(c_memory, animation),  FAIL_EACH(threads, animation),
        FAIL_EACH(c_memory, solids),     FAIL_EACH(lua_heap, solids),
        FAIL_EACH(c_memory, fog),        FAIL_EACH(c_memory, studio),
        FAIL_EACH(c_memory, room),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
