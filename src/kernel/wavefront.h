/* The wavefront loop, for one segment of many paths: trace, then hand the rays that escape and
 * those that hit to the stages of the integrator, and repeat for those that pass through a cut-out
 * or fog's boundary. */
#ifndef LR_KERNEL_WAVEFRONT_H
#define LR_KERNEL_WAVEFRONT_H

#include "kernel/batch.h"

typedef struct {
    /* Only if the world has media; may be NULL. It takes rays that scatter out of the list. */
    void (*cross_media)(lr_batch *batch, slot_list *rays);
    void (*escape)(lr_batch *batch, const slot_list *rays);
    /* The rays all hit one geometry. */
    void (*arrive)(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                   slot_list *through);
} wavefront_stages;

/* Takes the rays in `list`, which the stages may then fill again. */
void run_wavefront(lr_batch *batch, const wavefront_stages *stages, ray_bank *bank, slot_list *list)
    PER_ISA(run_wavefront);

#endif
