/* A binary tree over a cluster, and the cheapest wide tree that it can be collapsed to (Ylitie,
 * Karras and Laine, "Efficient incoherent ray traversal on GPUs through compressed wide BVHs",
 * 2017). */
#ifndef LR_ACCEL_COLLAPSE_H
#define LR_ACCEL_COLLAPSE_H

#include "accel/split.h"
#include "base/memory.h"

typedef struct {
    lr_extent bounds;
    uint32_t first, count; /* of its boxes */
    uint32_t left;         /* the right child follows it; 0 if it has none */
    bool is_leaf;          /* in the wide tree, where it is one child */
    /* Entry n - 1: when it has n places in a wide node, how many go to its left child. */
    uint8_t left_places[LR_BVH_MAX_WIDTH];
} lr_binary_node;

typedef struct {
    lr_box *boxes;
    lr_bvh_shape shape;
    LR_ARRAY(lr_binary_node) nodes; /* the root first; the caller frees them */
} lr_binary_tree;

bool lr_build_binary_tree(lr_binary_tree *tree, const lr_cluster *whole, int depth,
                          lr_error *error);
/* Sets each node's is_leaf and left_places. */
void lr_plan_collapse(lr_binary_tree *tree);
/* The children of the wide node that stands for `top`. Gives their count. */
size_t lr_collapsed_children(const lr_binary_tree *tree, const lr_binary_node *top,
                             const lr_binary_node **children);

#endif
