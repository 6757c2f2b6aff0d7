/* Rebuilding a tree's crown, the nodes of largest area, where rays spend most of their steps.
 * Splitting from the top down leaves a room's walls in boxes with its furniture. */
#ifndef LR_ACCEL_CROWN_H
#define LR_ACCEL_CROWN_H

#include "accel/bvh.h"

/* Replaces the nodes if that saves area, and keeps the leaves. If it fails, the tree is as it was.
 */
bool lr_rebuild_crown(lr_bvh *bvh, size_t width, lr_error *error);

#endif
