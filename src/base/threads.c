#include "base/threads.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

/* Ample for the deepest tree and texture, yet a thousand threads still fit a small address cap. */
enum { STACK_BYTES = 2 << 20 };

bool lr_thread_start(pthread_t *thread, void *(*run)(void *), void *argument, lr_error *error)
{
    pthread_attr_t attributes;
    sigset_t all, before;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return !failure ||
           lr_fail(error, LR_ERROR_MEMORY, "cannot start a thread: not enough memory or threads");
}

typedef struct {
    bool (*task)(void *, size_t, lr_error *);
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool failed;
    lr_error *error;
} loop;

static void stop_loop(loop *self, const lr_error *cause)
{
    if (!atomic_exchange(&self->failed, true) && self->error)
        *self->error = *cause;
}

static void *run_loop(void *argument)
{
    loop *self = argument;
    lr_error error;
    while (!self->failed) {
        size_t i = self->next++;
        if (i >= self->count)
            break;
        if (!self->task(self->context, i, &error))
            stop_loop(self, &error);
    }
    return NULL;
}

bool lr_parallel_for(size_t count, int threads, bool (*task)(void *, size_t, lr_error *),
                     void *context, lr_error *error)
{
    loop self = {.task = task, .context = context, .count = count, .error = error};
    pthread_t others[LR_MAX_THREADS];
    lr_error cause;
    size_t started = 0;
    for (; started + 1 < count && started + 1 < (size_t)threads; started++)
        if (!lr_thread_start(&others[started], run_loop, &self, &cause)) {
            stop_loop(&self, &cause);
            break;
        }
    run_loop(&self);
    while (started)
        pthread_join(others[--started], NULL);
    return !self.failed;
}

int lr_cpu_count(void)
{
    cpu_set_t allowed[8]; /* one set holds 1,024 CPUs, and the call fails if there are more */
    if (sched_getaffinity(0, sizeof allowed, allowed))
        return 1;
    int count = CPU_COUNT_S(sizeof allowed, allowed);
    return count < LR_MAX_THREADS ? count : LR_MAX_THREADS;
}

double lr_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void lr_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void lr_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline)
{
    const double never = 2e9; /* fits any time_t */
    double seconds, fraction = modf(fmin(deadline, never), &seconds);
    struct timespec until = {.tv_sec = (time_t)seconds, .tv_nsec = (long)(fraction * 1e9)};
    pthread_cond_timedwait(condition, lock, &until);
}
