/* Starting threads, and loops that run on several. */
#ifndef LR_BASE_THREADS_H
#define LR_BASE_THREADS_H

#include "luaray.h"
#include "platform/clock.h"
#include "platform/cpu.h"
#include "platform/threads.h"

#include <stdatomic.h>

/* What a long task may use, and how it learns that it should give up. */
typedef struct {
    int threads;
    const atomic_bool *cancel; /* may be NULL */
} lr_effort;

static inline bool lr_cancelled(const atomic_bool *cancel)
{
    return cancel && atomic_load_explicit(cancel, memory_order_relaxed);
}

bool lr_thread_start(pthread_t *thread, void *(*run)(void *), void *argument, lr_error *error);

/* Calls task(context, i) for each i below count, on the calling thread and up to threads - 1
 * others. Stops at the first failure, or when lr_keep_going says so. */
bool lr_parallel_for(size_t count, int threads, bool (*task)(void *, size_t, lr_error *),
                     void *context, lr_error *error);

#endif
