/* A worker's memory for traversing trees. */
#ifndef LR_KERNEL_TRAVERSAL_SCRATCH_H
#define LR_KERNEL_TRAVERSAL_SCRATCH_H

#include "kernel/ray.h"

enum { QUEUE_SIZE = 64, STACK_SIZE = 96, STREAM_SCRATCH = 1 << 18 };

/* The children that a ray has entered and not yet visited, in no order. */
typedef struct {
    _Alignas(64) float distances[STACK_SIZE + 16];
    uint32_t links[STACK_SIZE];
} node_stack;

/* Rays too few to make a stream, waiting to traverse the rest of a tree singly. */
typedef struct {
    size_t count;
    uint32_t slots[QUEUE_SIZE + LANES], links[QUEUE_SIZE], depths[QUEUE_SIZE];
    _Alignas(64) float for_boxes[QUEUE_SIZE][8], for_triangles[QUEUE_SIZE][8];
    node_stack stacks[QUEUE_SIZE];
} ray_queue;

typedef struct {
    _Alignas(64) ray_row local_rays[SLOTS]; /* inside an instance */
    float stretches[SLOTS];                 /* their lengths for a unit of the world's */
    uint32_t streams[STREAM_SCRATCH];
    ray_queue instance_queue, primitive_queue;
} traversal_scratch;

#endif
