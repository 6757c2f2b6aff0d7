/* Rays too few to make a stream, waiting to walk the rest of a tree each by itself. */
#ifndef LR_KERNEL_SWARM_H
#define LR_KERNEL_SWARM_H

#include "base/simd.h"

enum { SWARM_SIZE = 64, WALKER_STACK = 96 };

/* The children that a ray has entered and not yet visited, in no order. */
typedef struct {
    _Alignas(64) float distances[WALKER_STACK + 16];
    uint32_t links[WALKER_STACK];
} walker_stack;

typedef struct {
    size_t count;
    uint32_t slots[SWARM_SIZE + LANES], links[SWARM_SIZE], depths[SWARM_SIZE];
    _Alignas(64) float for_boxes[SWARM_SIZE][8], for_triangles[SWARM_SIZE][8];
    walker_stack stacks[SWARM_SIZE];
} swarm;

#endif
