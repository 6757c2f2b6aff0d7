/* Dividing a run of boxes in two by the binned surface area heuristic (Wald, "On fast construction
 * of SAH-based bounding volume hierarchies", 2007). */
#ifndef LR_ACCEL_SPLIT_H
#define LR_ACCEL_SPLIT_H

#include "accel/bvh.h"
#include "base/simd.h"

/* x, y and z in the first three lanes. */
typedef struct {
    vf min, max;
} lr_extent;

typedef struct {
    size_t first, count;
    lr_extent bounds;
    lr_extent centers; /* of min + max, so twice the boxes' centres */
} lr_cluster;

lr_cluster lr_cluster_of(const lr_box *boxes, size_t first, size_t count);
/* Half the surface area. */
float lr_extent_area(lr_extent extent);
/* Both reorder the cluster's boxes into two clusters, neither empty. */
void lr_split_by_area(lr_box *boxes, const lr_cluster *whole, lr_cluster halves[2]);
void lr_split_by_count(const lr_box *boxes, const lr_cluster *whole, lr_cluster halves[2]);

#endif
