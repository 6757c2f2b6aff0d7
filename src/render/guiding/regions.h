/* Turning the bounces of surveys into regions and their histograms. */
#ifndef LR_RENDER_GUIDING_REGIONS_H
#define LR_RENDER_GUIDING_REGIONS_H

#include "base/memory.h"
#include "kernel/guide.h"

typedef struct {
    uint32_t place; /* from the top: its half of the samples, its voxel, and 8 bits of its bin */
    float square;   /* of the light that it brought, times its density */
} lr_guide_sample;

/* Fills in the guide's voxels and replaces its regions. Reorders the samples. `typical` is the root
 * mean square of what a pixel's path brings. */
bool lr_build_regions(lr_guide *guide, lr_guide_sample *samples, size_t count, double typical,
                      lr_error *error);

#endif
