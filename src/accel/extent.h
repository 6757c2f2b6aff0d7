/* Boxes in vector registers, for building trees. */
#ifndef LR_ACCEL_EXTENT_H
#define LR_ACCEL_EXTENT_H

#include "accel/bvh.h"
#include "base/simd.h"

#include <float.h>
#include <math.h>

/* x, y and z in the first three lanes. */
typedef struct {
    vf min, max;
} lr_extent;

static inline lr_extent lr_empty_extent(void)
{
    return (lr_extent){vsplat(INFINITY), vsplat(-INFINITY)};
}

static inline lr_extent lr_joined(lr_extent a, lr_extent b)
{
    return (lr_extent){vmin(a.min, b.min), vmax(a.max, b.max)};
}

static inline lr_extent lr_extent_of(const lr_box *box)
{
    /* The id is masked out: as a float it would be a denormal, and those are slow. */
    return (lr_extent){vload(box->min), (vf)(vload_u(box->max) & (vu){~0U, ~0U, ~0U, 0})};
}

static inline lr_box lr_box_of(lr_extent extent, uint32_t id)
{
    return (lr_box){.min = {extent.min[0], extent.min[1], extent.min[2]},
                    .max = {extent.max[0], extent.max[1], extent.max[2]},
                    .id = id};
}

static inline vf lr_point_of(const float *point)
{
    return (vf){point[0], point[1], point[2], 0};
}

static inline lr_extent lr_grown(lr_extent extent, float margin)
{
    return (lr_extent){extent.min - margin, extent.max + margin};
}

static inline lr_extent lr_hull_extent(const lr_hull *hull)
{
    vf a = lr_point_of(hull->corners[0]), b = lr_point_of(hull->corners[1]),
       c = lr_point_of(hull->corners[2]);
    return lr_grown((lr_extent){vmin(a, vmin(b, c)), vmax(a, vmax(b, c))}, hull->radius);
}

/* Half the surface area. */
static inline float lr_extent_area(lr_extent extent)
{
    vf size = extent.max - extent.min;
    return size[0] * size[1] + size[2] * (size[0] + size[1]);
}

/* `child` is its place in a node's first field. */
static inline void lr_set_child_box(float *child, size_t width, lr_extent bounds)
{
    /* Covers rounding the boxes, this form of them, and the kernel's tests. */
    vf slack = vmax(vabs(bounds.min), vabs(bounds.max)) * (6 * FLT_EPSILON) + 1e-30F;
    vf center = (bounds.min + bounds.max) * 0.5F,
       half_extent = (bounds.max - bounds.min) * 0.5F + slack;
    for (size_t axis = 0; axis < 3; axis++) {
        child[(LR_NODE_CENTER + axis) * width] = center[axis];
        child[(LR_NODE_HALF_EXTENT + axis) * width] = half_extent[axis];
    }
}

static inline lr_extent lr_child_box(const float *child, size_t width)
{
    vf center = {0}, half_extent = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        center[axis] = child[(LR_NODE_CENTER + axis) * width];
        half_extent[axis] = child[(LR_NODE_HALF_EXTENT + axis) * width];
    }
    return (lr_extent){center - half_extent, center + half_extent};
}

static inline bool lr_has_child(const float *child, size_t width)
{
    return child[LR_NODE_HALF_EXTENT * width] > 0;
}

static inline uint32_t lr_child_link(const float *child, size_t width)
{
    uint32_t link;
    memcpy(&link, child + LR_NODE_LINK * width, sizeof link);
    return link;
}

static inline void lr_set_child_link(float *child, size_t width, uint32_t link)
{
    memcpy(child + LR_NODE_LINK * width, &link, sizeof link);
}

/* Each link is to a real leaf, so that even a ray of NaNs that gets in does no harm. */
static inline void lr_clear_node(float *node, size_t width)
{
    for (float *child = node; child < node + width; child++) {
        lr_set_child_box(child, width, (lr_extent){vsplat(1e30F), vsplat(-1e30F)});
        lr_set_child_link(child, width, LR_LINK_LEAF);
    }
}

#endif
