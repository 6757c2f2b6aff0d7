/* Which rays go straight through a surface. None of this counts as a bounce. */
#ifndef LR_KERNEL_INTEGRATORS_TRANSPARENCY_H
#define LR_KERNEL_INTEGRATORS_TRANSPARENCY_H

#include "kernel/interaction.h"

/* A world with none of these traits needs nothing from this file. */
enum {
    TRANSPARENCY_TRAITS =
        LR_TRAIT_PASSABLE | LR_TRAIT_HIDDEN | LR_TRAIT_SINGLE_SIDED | LR_TRAIT_DISPERSIVE
};

INLINE vm hidden_from_camera(const interaction *isect)
{
    vu traits = isect->material.traits;
    return vhas(traits, LR_TRAIT_HIDDEN) |
           (vhas(traits, LR_TRAIT_SINGLE_SIDED) & ~isect->incoming.front);
}

/* The lanes for which the surface is not there: cut-outs, fog's boundaries, faces inside a body of
 * higher priority, and what the camera does not see. `boundary` gets those of them that still enter
 * or leave a medium. Gives the material the index that this path meets. */
vm skip_surface(const lr_batch *batch, interaction *isect, vpath *path, vm *boundary)
    PER_ISA(skip_surface);
/* Of `lanes`, those that go on through a sheet, or through a shape that casts no shadow. Weighs
 * both those and the rest. */
vm pass_through(const lr_batch *batch, interaction *isect, vm lanes, vpath *path)
    PER_ISA(pass_through);
/* The share of a shadow ray's light that goes on. Only for a detailed material. */
v3 shadow_transmittance(const lr_batch *batch, const interaction *isect)
    PER_ISA(shadow_transmittance);
/* Makes an absolute index relative, and gives the lanes where another body hides the surface. */
vm apply_priority(const lr_batch *batch, const ray_bank *bank, interaction *isect)
    PER_ISA(apply_priority);

#endif
