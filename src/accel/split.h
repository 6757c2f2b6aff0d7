/* Dividing a run of boxes in two by the binned surface area heuristic (Wald, "On fast construction
 * of SAH-based bounding volume hierarchies", 2007). */
#ifndef LR_ACCEL_SPLIT_H
#define LR_ACCEL_SPLIT_H

#include "accel/extent.h"

typedef struct {
    size_t first, count;
    lr_extent bounds;
    lr_extent centers; /* of min + max, so twice the boxes' centres */
} lr_cluster;

lr_cluster lr_cluster_of(const lr_box *boxes, size_t first, size_t count);
/* Reorders the cluster's boxes into two clusters, neither empty. `depth` is its own in the tree. */
void lr_split(lr_box *boxes, const lr_cluster *whole, int depth, lr_cluster halves[2]);

#endif
