/* Wide bounding volume hierarchies: boxes in, nodes out. */
#ifndef LR_ACCEL_BVH_H
#define LR_ACCEL_BVH_H

#include "base/threads.h"

enum { LR_BVH_MAX_WIDTH = 16, LR_BVH_MAX_DEPTH = 64 };

/* A node is LR_NODE_FIELDS arrays of `width` values, one value a child. A box is a centre and a
 * half extent, grown by its rounding error. An unused child has a negative half extent. */
enum { LR_NODE_CENTER = 0, LR_NODE_HALF_EXTENT = 3, LR_NODE_LINK = 6, LR_NODE_FIELDS = 7 };

/* A link is a node's index, or a leaf: 1 to 16 places in the order, and the first of them. */
#define LR_LINK_LEAF 0x80000000U
enum { LR_LINK_FIRST_BITS = 27 };

static inline uint32_t lr_leaf_first(uint32_t link)
{
    return link & ((1U << LR_LINK_FIRST_BITS) - 1);
}

static inline uint32_t lr_leaf_size(uint32_t link)
{
    return (link >> LR_LINK_FIRST_BITS & 15) + 1;
}

typedef struct {
    _Alignas(16) float min[3];
    uint32_t unused;
    float max[3];
    uint32_t id;
} lr_box;

/* All points within `radius` of a triangle. Repeated corners make it a capsule or a sphere. */
typedef struct {
    float corners[3][3], radius;
} lr_hull;

/* A rotation from a geometry's space to that of its tree's boxes. */
typedef struct {
    float rows[3][3];
} lr_axes;

typedef struct {
    int width;
    size_t leaf_size;                /* the most that a leaf holds */
    size_t split_size;               /* a leaf no larger than this is never split */
    float leaf_cost, primitive_cost; /* of a visit to a leaf, where one to a node costs 1 */
} lr_bvh_shape;

typedef struct {
    uint32_t root; /* a link */
    float *nodes;
    size_t node_count;
    uint32_t *order; /* the boxes' ids, leaf by leaf; a leaf lists an id once */
} lr_bvh;

lr_box lr_box_from_bounds(lr_bounds bounds, uint32_t id);

/* Takes over `boxes`, which come from malloc; count > 0. The caller frees nodes and order. The tree
 * does not depend on the number of threads. */
bool lr_bvh_build(lr_box *boxes, size_t count, lr_bvh_shape shape, lr_effort effort, lr_bvh *bvh,
                  lr_error *error);

#endif
