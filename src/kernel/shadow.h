/* Shadow rays: each brings its path some light if it reaches what it was aimed at. */
#ifndef LR_KERNEL_SHADOW_H
#define LR_KERNEL_SHADOW_H

#include "kernel/journey.h"
#include "kernel/light.h"

/* Queues at most one shadow ray a slot. `weight` is the path's, with any MIS weight still to come.
 */
void aim_at_light(lr_batch *batch, const encounter *from, vm lanes, v3 weight,
                  const light_sample *light) PER_ISA(aim_at_light);
void trace_shadows(lr_batch *batch) PER_ISA(trace_shadows);

#endif
