/* Light sampling. It takes a sample of a sun, of the sky and of the tree of all other lights, and
 * keeps one of the three by what each would give if nothing were in the way. */
#ifndef LR_KERNEL_LIGHTS_SELECT_H
#define LR_KERNEL_LIGHTS_SELECT_H

#include "kernel/lights/light.h"

/* The world must have some light group. */
light_sample sample_light(const lr_world *world, const receiver *at, vf time, vpair pick,
                          vpair spot) PER_ISA(sample_light);
/* One of world->lights, leaving out the chance of picking it. */
light_sample sample_one_light(const lr_world *world, vu light, v3 from, vf time, vpair spot)
    PER_ISA(sample_one_light);
/* The pdf that sample_light, at `from`, would give for a point that a bounce has hit. */
vf light_pdf(const lr_world *world, v3 from, v3 direction, vf time, const surface *hit, vm lanes)
    PER_ISA(light_pdf);

/* The light that a hit primitive is. Clears the lanes where it is none. */
vu light_of(const lr_world *world, const surface *hit, vm *lanes) PER_ISA(light_of);

#endif
