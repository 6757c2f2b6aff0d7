#include "bind/interrupt.h"

#include "platform/process.h"

/* In the registry: whether the host had a handler for Ctrl-C when it loaded us. */
static const char catches_sigint_key = 0;

void lrb_open_interrupt(lua_State *L)
{
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &catches_sigint_key) == LUA_TNIL) {
        lua_pushboolean(L, lr_sigint_is_caught());
        lua_rawsetp(L, LUA_REGISTRYINDEX, &catches_sigint_key);
    }
    lua_pop(L, 1);
}

static lua_State *main_thread(lua_State *L)
{
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    lua_State *thread = lua_tothread(L, -1);
    lua_pop(L, 1);
    return thread;
}

static lrb_hook hook_of(lua_State *thread)
{
    return (lrb_hook){lua_gethook(thread), lua_gethookmask(thread), lua_gethookcount(thread)};
}

lrb_hook lrb_get_hook(lua_State *L)
{
    return hook_of(main_thread(L));
}

void lrb_set_hook(lua_State *L, lrb_hook hook)
{
    lua_sethook(main_thread(L), hook.function, hook.mask, hook.count);
}

static lrb_watch make_watch(lua_State *L, lrb_hook before)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &catches_sigint_key);
    bool catches_sigint = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return (lrb_watch){
        .thread = main_thread(L), .before = before, .catches_sigint = catches_sigint};
}

/* Reads only the hook, which is made to be touched asynchronously, so any thread may call it. */
static bool sees_interrupt(void *context)
{
    const lrb_watch *watch = context;
    lrb_hook now = hook_of(watch->thread), before = watch->before;
    if (!now.function)
        return false;
    /* Only a signal handler can have changed it: a debugger does so from Lua code. */
    if (now.function != before.function || now.mask != before.mask || now.count != before.count)
        return true;
    /* The signal came earlier, while a coroutine was running. */
    bool fires_at_once = (now.mask & LUA_MASKCOUNT) && now.count == 1;
    return fires_at_once && watch->catches_sigint && !lr_sigint_is_caught();
}

bool lrb_interrupted(lua_State *L, lrb_hook before)
{
    lrb_watch watch = make_watch(L, before);
    return sees_interrupt(&watch);
}

void lrb_begin_watch(lua_State *L, lrb_watch *watch)
{
    *watch = make_watch(L, lrb_get_hook(L));
    watch->outer = lr_get_watch();
    lr_set_watch((lr_watch){sees_interrupt, watch});
}

void lrb_end_watch(const lrb_watch *watch)
{
    lr_set_watch(watch->outer);
}
