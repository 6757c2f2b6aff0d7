/* A worker's memory for traversing trees. */
#ifndef LR_KERNEL_TRAVERSAL_SCRATCH_H
#define LR_KERNEL_TRAVERSAL_SCRATCH_H

#include "kernel/ray.h"

enum { QUEUE_SIZE = 128, STACK_SIZE = 80, STREAM_SCRATCH = 1 << 18 };

/* The children that a ray has entered and not yet visited, in no order. */
typedef struct {
    _Alignas(64) float distances[STACK_SIZE + 16];
    uint32_t links[STACK_SIZE];
} node_stack;

/* Rays too few to make a stream, waiting to traverse the rest of a tree singly. */
typedef struct {
    size_t count;
    uint32_t slots[QUEUE_SIZE + LANES], links[QUEUE_SIZE + LANES], depths[QUEUE_SIZE];
    _Alignas(64) float for_boxes[QUEUE_SIZE][8], for_triangles[QUEUE_SIZE][8];
    node_stack stacks[QUEUE_SIZE];
} ray_queue;

/* Rays inside an instance. */
typedef struct {
    _Alignas(64) ray_row rays[SLOTS];
    float horizons[SLOTS];
    float
        stretches[SLOTS]; /* by place in the list: their lengths for a unit of the space outside */
} local_rays;

typedef struct {
    local_rays local[LR_MAX_LEVELS + 1];
    uint32_t streams[STREAM_SCRATCH];
    ray_queue instance_queue, primitive_queue, group_queues[LR_MAX_LEVELS];
} traversal_scratch;

#endif
