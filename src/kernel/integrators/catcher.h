/* Shadow catchers. Where the camera sees one, the path goes on as from a diffuse surface, and the
 * same samples also give the light that would arrive with no shapes in the way. What shows is the
 * ratio of the two, which is exactly 1 where nothing blocks or adds light. */
#ifndef LR_KERNEL_INTEGRATORS_CATCHER_H
#define LR_KERNEL_INTEGRATORS_CATCHER_H

#include "kernel/interaction.h"
#include "kernel/lights/light.h"

INLINE bool has_catchers(const lr_batch *batch)
{
    return batch->world->material_table->traits & LR_CATCHES_SHADOWS;
}

void clear_catches(lr_batch *batch) PER_ISA(clear_catches);
/* Notes the light that `lanes` sample, with the weight that their shadow rays carry. */
void catch_light(lr_batch *batch, const interaction *isect, vm lanes, v3 weight,
                 const light_sample *light) PER_ISA(catch_light);
/* Notes their bounce. `before` is the path's throughput up to the catcher. */
void catch_bounce(lr_batch *batch, const interaction *isect, vm lanes, v3 before,
                  const bsdf_sample *next) PER_ISA(catch_bounce);
/* After the first bounce's shadow rays, since it takes their place. */
void finish_catching(lr_batch *batch) PER_ISA(finish_catching);
/* Turns the radiance of one pixel's samples into what the catcher shows. */
void resolve_catcher(lr_batch *batch, size_t first, size_t count) PER_ISA(resolve_catcher);

#endif
