/* The background as a light. */
#ifndef LR_KERNEL_LIGHTS_SKY_H
#define LR_KERNEL_LIGHTS_SKY_H

#include "kernel/lights/light.h"

/* Leaves out the chance of picking the sky. */
light_sample sample_sky(const lr_world *world, vpair spot) PER_ISA(sample_sky);
/* What a ray that escapes sees, with its MIS weight. */
v3 sky_radiance(const lr_world *world, v3 direction, vf bounce_pdf) PER_ISA(sky_radiance);

#endif
