/* What the kernel and render/guiding share: where light comes from, for each part of the scene.
 *
 * A grid of voxels, once for each of the six ways that a surface can face, names a region. A region
 * has a histogram over directions, in the octahedral map (Mueller and others, "Practical path
 * guiding for efficient light-transport simulation", 2017, with tables in place of their trees). */
#ifndef LR_KERNEL_GUIDE_H
#define LR_KERNEL_GUIDE_H

#include <stdint.h>

enum {
    LR_GUIDE_VOXELS = 32, /* along each axis */
    LR_GUIDE_SIDE = 16,
    LR_GUIDE_BINS = LR_GUIDE_SIDE * LR_GUIDE_SIDE,
    LR_GUIDE_TICKETS = 512
};

/* A direction is drawn by picking a ticket, so each bin's chance is its share of them. */
typedef struct {
    float chance; /* of following the guide, and not the BSDF */
    float worth;  /* of the light that a bounce from here brings, over what a pixel's path brings */
    uint8_t counts[LR_GUIDE_BINS];
    uint8_t tickets[LR_GUIDE_TICKETS]; /* each names its bin */
} lr_guide_region;

typedef struct {
    float origin[3], scale[3]; /* from the world to voxels */
    uint32_t *voxels;          /* by facing, z, y and x */
    lr_guide_region *regions;
} lr_guide;

#endif
