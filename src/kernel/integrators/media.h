/* What fog and absorbing glass do to a ray between two surfaces. */
#ifndef LR_KERNEL_INTEGRATORS_MEDIA_H
#define LR_KERNEL_INTEGRATORS_MEDIA_H

#include "kernel/interaction.h"

typedef struct {
    vm scatters; /* in fog, short of the ray's hit */
    vf distance;
    vu fog;
    v3 weight;   /* multiplies the path's throughput */
    v3 emission; /* gathered on the way, before that weight */
} medium_sample;

/* For a vector of paths, whose rays have been traced. */
medium_sample sample_media(const lr_batch *batch, const uint32_t *slots, const vray *ray,
                           sampler random) PER_ISA(sample_media);
/* Completes an interaction whose slots, live lanes and ray are set. */
void scatter_in_fog(const lr_batch *batch, const medium_sample *where, interaction *isect)
    PER_ISA(scatter_in_fog);
/* The share of light that gets to the end of each ray. Phong mode leaves fog out. */
v3 media_transmittance(const lr_batch *batch, const ray_bank *bank, const uint32_t *slots,
                       const vray *ray) PER_ISA(media_transmittance);

#endif
