/* Formulas are slow on one vector of points, and slower if its lanes have different ones. So in a
 * world with formulas, surfaces are found for a run of rays at a time, and each formula is then
 * worked out once, on all the hits in the run that need it. */
#ifndef LR_KERNEL_SHADING_LOOKAHEAD_H
#define LR_KERNEL_SHADING_LOOKAHEAD_H

#include "kernel/shading/texture.h"
#include "kernel/shapes/surface.h"

enum { RUN_SIZE = 256, RUN_VECTORS = RUN_SIZE / LANES };

struct lookahead {
    surface hits[RUN_VECTORS];
    formula_coords coords[RUN_VECTORS];
    formula_results results[RUN_VECTORS];
};

/* Fills batch->lookahead for the run of `rays` that starts at `first`. */
void look_ahead(const lr_batch *batch, const ray_bank *bank, const lr_geometry *geometry,
                const slot_list *rays, size_t first) PER_ISA(look_ahead);

/* Of most surfaces, a shadow ray needs to know only how much is cut out. */
INLINE vm needs_only_opacity(const lr_batch *batch, const ray_bank *bank, vu traits)
{
    const uint32_t others = LR_TRAIT_EMITS | LR_TRAIT_THIN | LR_TRAIT_PANE | LR_TRAIT_PRIORITY;
    return bank == &batch->shadow_bank ? vis(traits & others, 0) : vno_lanes();
}

#endif
