#include "platform/threads.h"

#include "platform/clock.h"

#include <math.h>
#include <signal.h>
#include <time.h>

int lr_thread_create(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    sigset_t all, before;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, LR_STACK_BYTES);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return failure;
}

static struct timespec to_timespec(double seconds)
{
    const double never = 2e9; /* fits any time_t */
    double whole, fraction = modf(fmin(fmax(seconds, 0), never), &whole);
    return (struct timespec){.tv_sec = (time_t)whole, .tv_nsec = (long)(fraction * 1e9)};
}

double lr_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void lr_sleep(double seconds)
{
    struct timespec span = to_timespec(seconds);
    nanosleep(&span, NULL);
}

#ifdef __APPLE__
/* A condition cannot be given a clock here, but it can wait for a span of time. */
void lr_condition_init(pthread_cond_t *condition)
{
    pthread_cond_init(condition, NULL);
}

void lr_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline)
{
    struct timespec span = to_timespec(deadline - lr_now());
    pthread_cond_timedwait_relative_np(condition, lock, &span);
}
#else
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
    struct timespec until = to_timespec(deadline);
    pthread_cond_timedwait(condition, lock, &until);
}
#endif
