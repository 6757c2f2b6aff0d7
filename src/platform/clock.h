/* Time. */
#ifndef LR_PLATFORM_CLOCK_H
#define LR_PLATFORM_CLOCK_H

/* Seconds on a clock that never jumps. */
double lr_now(void);

/* May return early, after a signal. */
void lr_sleep(double seconds);

#endif
