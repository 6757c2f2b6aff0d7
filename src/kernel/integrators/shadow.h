/* Shadow rays: each brings its path some light if it reaches what it was aimed at. */
#ifndef LR_KERNEL_INTEGRATORS_SHADOW_H
#define LR_KERNEL_INTEGRATORS_SHADOW_H

#include "kernel/interaction.h"
#include "kernel/lights/light.h"

/* Queues at most one shadow ray a slot. `weight` is all that it brings but a shape's emission.
 */
void queue_shadow_ray(lr_batch *batch, const interaction *from, vm lanes, v3 weight,
                      const light_sample *light) PER_ISA(queue_shadow_ray);
void trace_shadows(lr_batch *batch) PER_ISA(trace_shadows);

#endif
