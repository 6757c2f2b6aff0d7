/* Turning a tree's axes to lie along its primitives. Diagonal strands, or a building that stands
 * askew, then get boxes as tight as upright ones. */
#ifndef LR_ACCEL_AXES_H
#define LR_ACCEL_AXES_H

#include "accel/extent.h"

/* The primitives of a tree, by their boxes' ids. */
typedef struct {
    const void *context;
    /* False for a primitive that its box describes as well. */
    bool (*hull)(const void *context, uint32_t id, lr_hull *hull);
} lr_hulls;

/* False if the geometry's own axes do about as well. */
bool lr_choose_axes(const lr_box *boxes, size_t count, lr_hulls hulls, lr_axes *axes);
/* In the turned axes, and grown by the rounding of that turn. */
lr_hull lr_turned_hull(const lr_axes *axes, const lr_hull *hull);
lr_extent lr_turned_extent(const lr_axes *axes, lr_hulls hulls, const lr_box *box);

#endif
