/* Choosing among the lights that have a position, by their power and distance. */
#ifndef LR_KERNEL_LIGHTS_TREE_H
#define LR_KERNEL_LIGHTS_TREE_H

#include "kernel/lights/light.h"

/* `pick` is from 0 to 1. Scales `chance` by that of the light which it gives. */
vu pick_light(const lr_world *world, v3 from, vf pick, vf *chance) PER_ISA(pick_light);
vf chance_of_picking(const lr_world *world, vu node, v3 from) PER_ISA(chance_of_picking);

#endif
