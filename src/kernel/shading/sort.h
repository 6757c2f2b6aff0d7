/* A vector pays for every BSDF and texture lookup that any of its lanes needs, so hits that need
 * the same are shaded together. */
#ifndef LR_KERNEL_SHADING_SORT_H
#define LR_KERNEL_SHADING_SORT_H

#include "kernel/batch.h"

/* For paths that all hit `geometry`. Gives `sorted`, or `hits` if there is nothing to gain. */
const slot_list *sort_by_material(const lr_batch *batch, const lr_geometry *geometry,
                                  const slot_list *hits, slot_list *sorted)
    PER_ISA(sort_by_material);

#endif
