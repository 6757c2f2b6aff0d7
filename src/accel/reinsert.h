/* Improving a binary tree by moving each subtree to where it adds least area (Bittner, Hapala and
 * Havran, "Fast insertion-based optimization of bounding volume hierarchies", 2013). */
#ifndef LR_ACCEL_REINSERT_H
#define LR_ACCEL_REINSERT_H

#include "accel/collapse.h"

/* For a tree with one box in each leaf, since an inner node's boxes no longer lie in one run. */
bool lr_reinsert(lr_binary_tree *tree, lr_error *error);

#endif
