/* The processors that this process may use. */
#ifndef LR_PLATFORM_CPU_H
#define LR_PLATFORM_CPU_H

/* From 1 to LR_MAX_THREADS. Respects the affinity mask and a container's CPU quota. */
int lr_cpu_count(void);

/* Each level includes the ones before it. */
typedef enum { LR_CPU_BASELINE, LR_CPU_AVX2, LR_CPU_AVX512 } lr_cpu_level;

/* The widest instruction set that both the CPU and the operating system support. */
lr_cpu_level lr_cpu_best_level(void);

#endif
