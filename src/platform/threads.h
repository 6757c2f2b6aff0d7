/* Threads. Locks, conditions and joining are those of <pthread.h>, which every system has; here is
 * what differs between them. */
#ifndef LR_PLATFORM_THREADS_H
#define LR_PLATFORM_THREADS_H

#include <pthread.h>

/* Ample for the deepest tree and texture, yet a thousand threads still fit a small address cap. */
enum { LR_STACK_BYTES = 2 << 20 };

/* Returns 0 or an errno value. The thread takes no signals, so the host's handlers keep running on
 * the host's threads. */
int lr_thread_create(pthread_t *thread, void *(*run)(void *), void *argument);

/* A condition whose timed waits go by lr_now. */
void lr_condition_init(pthread_cond_t *condition);
/* Like pthread_cond_wait, but returns by `deadline`, which may be infinite. */
void lr_condition_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline);

#endif
