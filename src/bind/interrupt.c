#include "bind/interrupt.h"

#include "bind/state.h"

#include <signal.h>

bool lrb_sigint_is_caught(void)
{
    struct sigaction action;
    return sigaction(SIGINT, NULL, &action) == 0 && action.sa_handler != SIG_DFL;
}

static lua_State *main_thread(lua_State *L)
{
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    lua_State *thread = lua_tothread(L, -1);
    lua_pop(L, 1);
    return thread;
}

lrb_hook lrb_get_hook(lua_State *L)
{
    lua_State *thread = main_thread(L);
    return (lrb_hook){lua_gethook(thread), lua_gethookmask(thread), lua_gethookcount(thread)};
}

void lrb_set_hook(lua_State *L, lrb_hook hook)
{
    lua_sethook(main_thread(L), hook.function, hook.mask, hook.count);
}

bool lrb_interrupted(lua_State *L, lrb_hook before)
{
    lrb_hook now = lrb_get_hook(L);
    if (!now.function)
        return false;
    /* Only a signal handler can have changed it: a debugger does so from Lua code. */
    if (now.function != before.function || now.mask != before.mask || now.count != before.count)
        return true;
    /* The signal came earlier, while a coroutine was running. */
    bool fires_at_once = (now.mask & LUA_MASKCOUNT) && now.count == 1;
    return fires_at_once && lrb_state_of(L)->catches_sigint && !lrb_sigint_is_caught();
}
