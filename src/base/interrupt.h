/* Giving up a long call when the user asks, as with Ctrl-C. Whoever makes the call puts a watch on
 * the thread, and long loops ask lr_keep_going. lr_parallel_for passes the watch on to its threads,
 * and asks before each task. */
#ifndef LR_BASE_INTERRUPT_H
#define LR_BASE_INTERRUPT_H

#include "luaray.h"

typedef struct {
    bool (*interrupted)(void *context); /* may be NULL; called on any thread */
    void *context;
} lr_watch;

/* The calling thread's watch. */
lr_watch lr_get_watch(void);
void lr_set_watch(lr_watch watch);

/* False, with LR_ERROR_CANCELLED, once the call should be given up. It costs a few nanoseconds. */
bool lr_keep_going(lr_error *error);

#endif
