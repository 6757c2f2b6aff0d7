/* Suns: discs of light infinitely far away. */
#ifndef LR_KERNEL_LIGHTS_SUN_H
#define LR_KERNEL_LIGHTS_SUN_H

#include "kernel/lights/light.h"

/* Leaves out the chance of picking that sun. */
light_sample sample_sun(const lr_world *world, vu sun, vpair spot) PER_ISA(sample_sun);
/* What a bounce sees of all suns, with its MIS weight. */
v3 sun_radiance(const lr_world *world, v3 direction, vf bounce_pdf) PER_ISA(sun_radiance);
/* What the camera sees of them: the sun of a physical sky. */
v3 sky_sun_radiance(const lr_world *world, v3 direction) PER_ISA(sky_sun_radiance);

#endif
