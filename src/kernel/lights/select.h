/* Light sampling. It first picks evenly among each sun, the sky and the tree of all other lights.
 */
#ifndef LR_KERNEL_LIGHTS_SELECT_H
#define LR_KERNEL_LIGHTS_SELECT_H

#include "kernel/lights/light.h"

light_sample sample_light(const lr_world *world, v3 from, vf time, vf pick, vpair spot)
    PER_ISA(sample_light);
/* One of world->lights, leaving out the chance of picking it. */
light_sample sample_one_light(const lr_world *world, vu light, v3 from, vf time, vpair spot)
    PER_ISA(sample_one_light);
/* The density with which sample_light, at `from`, finds a point that a bounce has hit. */
vf light_pdf(const lr_world *world, v3 from, v3 direction, vf time, const surface *hit, vm lanes)
    PER_ISA(light_pdf);

/* The light that a hit primitive is. Clears the lanes where it is none. */
vu light_of(const lr_world *world, const surface *hit, vm *lanes) PER_ISA(light_of);

#endif
