#include "platform/threads.h"

#include "luaray.h"
#include "platform/clock.h"
#include "platform/cpu.h"
#include "platform/windows/win32.h"

#include <math.h>

/* Windows runs a handler for Ctrl-C on a thread of its own, so there are no signals to block. */
int lr_thread_create(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, LR_STACK_BYTES);
    int failure = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return failure;
}

double lr_now(void)
{
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

/* At most a day: a wait may end early, but must not overflow. */
static DWORD to_milliseconds(double seconds)
{
    return (DWORD)ceil(1000 * fmin(fmax(seconds, 0), 86400));
}

void lr_sleep(double seconds)
{
    Sleep(to_milliseconds(seconds));
}

void lr_condition_init(pthread_cond_t *condition)
{
    pthread_cond_init(condition, NULL);
}

void lr_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline)
{
    DWORD milliseconds = to_milliseconds(deadline - lr_now());
    struct timespec span = {.tv_sec = milliseconds / 1000,
                            .tv_nsec = (long)(milliseconds % 1000) * 1000000};
    pthread_cond_timedwait_relative_np(condition, lock, &span);
}

/* The affinity mask covers one group of up to 64 processors, and is 0 if the process spans more. */
int lr_cpu_count(void)
{
    DWORD_PTR allowed = 0, present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    int count = allowed != present ? __builtin_popcountll(allowed)
                                   : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count < 1 ? 1 : count < LR_MAX_THREADS ? count : LR_MAX_THREADS;
}
