/* Choosing among the lights that have a position, by their power, distance and direction. */
#ifndef LR_KERNEL_LIGHTS_TREE_H
#define LR_KERNEL_LIGHTS_TREE_H

#include "kernel/lights/light.h"

typedef struct {
    vu light;
    vf chance;
    /* What the chance would be if the receiver had no normal. MIS uses this one, because a bounce
     * that finds a light no longer knows the normal. */
    vf mis_chance;
} light_pick;

/* `pick` is from 0 to 1. */
light_pick pick_light(const lr_world *world, const receiver *at, vf pick) PER_ISA(pick_light);
/* The mis_chance of the light at a leaf. */
vf chance_of_picking(const lr_world *world, vu node, v3 from) PER_ISA(chance_of_picking);

#endif
