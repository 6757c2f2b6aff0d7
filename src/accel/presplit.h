/* Cutting thin, slanted primitives into pieces with tighter boxes, before a tree is built
 * (Karras and Aila, "Fast parallel construction of high-quality bounding volume hierarchies",
 * 2013). */
#ifndef LR_ACCEL_PRESPLIT_H
#define LR_ACCEL_PRESPLIT_H

#include "accel/axes.h"
#include "base/memory.h"

typedef LR_ARRAY(lr_box) lr_boxes;

/* Replaces boxes by several of the same id. They lie in `axes`, unless that is NULL. */
bool lr_presplit(lr_boxes *boxes, lr_hulls hulls, const lr_axes *axes, const atomic_bool *cancel,
                 lr_error *error);

#endif
