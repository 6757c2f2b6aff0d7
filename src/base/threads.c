#include "base/threads.h"

#include "base/error.h"
#include "base/interrupt.h"

bool lr_thread_start(pthread_t *thread, void *(*run)(void *), void *argument, lr_error *error)
{
    return lr_thread_create(thread, run, argument) == 0 ||
           lr_fail(error, LR_ERROR_MEMORY, "cannot start a thread: not enough memory or threads");
}

typedef struct {
    bool (*task)(void *, size_t, lr_error *);
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool failed;
    lr_error *error;
    lr_watch watch;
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
    lr_set_watch(self->watch);
    while (!self->failed) {
        size_t i = self->next++;
        if (i >= self->count)
            break;
        if (!lr_keep_going(&error) || !self->task(self->context, i, &error))
            stop_loop(self, &error);
    }
    return NULL;
}

bool lr_parallel_for(size_t count, int threads, bool (*task)(void *, size_t, lr_error *),
                     void *context, lr_error *error)
{
    loop self = {
        .task = task, .context = context, .count = count, .error = error, .watch = lr_get_watch()};
    pthread_t others[LR_MAX_THREADS];
    lr_error cause;
    size_t started = 0;
    threads = threads < LR_MAX_THREADS ? threads : LR_MAX_THREADS;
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
