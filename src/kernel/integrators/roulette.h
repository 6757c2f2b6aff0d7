/* Russian roulette. */
#ifndef LR_KERNEL_INTEGRATORS_ROULETTE_H
#define LR_KERNEL_INTEGRATORS_ROULETTE_H

#include "kernel/v3.h"

/* Sooner, it adds more noise than it saves time. */
enum { FIRST_ROULETTE = 3 };

/* Bright paths all go on. Ending any of those is much of the noise in a cloud or a white room. */
INLINE vf survival_chance(v3 throughput)
{
    return vmin(3 * v3_largest(throughput), vsplat(1));
}

#endif
