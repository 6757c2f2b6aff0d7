/* Threads and time. */
#ifndef LR_BASE_THREADS_H
#define LR_BASE_THREADS_H

#include "luaray.h"

#include <pthread.h>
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

/* The thread takes no signals, so the host's handlers keep running on the host's threads. */
bool lr_thread_start(pthread_t *thread, void *(*run)(void *), void *argument, lr_error *error);

/* Calls task(context, i) for each i below count, on the calling thread and up to threads - 1
 * others. Stops at the first failure. */
bool lr_parallel_for(size_t count, int threads, bool (*task)(void *, size_t, lr_error *),
                     void *context, lr_error *error);

/* The CPUs that this process may use. */
int lr_cpu_count(void);

/* Seconds on a clock that never jumps. */
double lr_now(void);

/* A condition whose timed waits go by lr_now. */
void lr_condition_init(pthread_cond_t *condition);
/* Like pthread_cond_wait, but returns by `deadline`, which may be infinite. */
void lr_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline);

#endif
