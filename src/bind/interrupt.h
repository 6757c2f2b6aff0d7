/* Noticing Ctrl-C without a signal handler of our own.
 *
 * The standalone interpreter's handler resets SIGINT to its default and sets a hook on the main
 * thread, which raises "interrupted!" as soon as that thread runs Lua code. We leave that hook
 * pending, so the script ends even if pcall or coroutine.resume swallows our own error. */
#ifndef LRB_INTERRUPT_H
#define LRB_INTERRUPT_H

#include "base/interrupt.h"
#include "bind/lua_api.h"

typedef struct {
    lua_Hook function;
    int mask, count;
} lrb_hook;

void lrb_open_interrupt(lua_State *L);

/* The main thread's hook. */
lrb_hook lrb_get_hook(lua_State *L);
void lrb_set_hook(lua_State *L, lrb_hook hook);
/* `before` is the hook at some moment since which no Lua code has run. */
bool lrb_interrupted(lua_State *L, lrb_hook before);

typedef struct {
    lua_State *thread;
    lrb_hook before;
    bool catches_sigint;
    lr_watch outer;
} lrb_watch;

/* Between these two, the core's long calls fail with "interrupted!" after Ctrl-C. Nothing between
 * them may raise. */
void lrb_begin_watch(lua_State *L, lrb_watch *watch);
void lrb_end_watch(const lrb_watch *watch);

#endif
