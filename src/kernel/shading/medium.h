/* Fog and absorbing glass. A ray carries the list of those that it is inside. */
#ifndef LR_KERNEL_SHADING_MEDIUM_H
#define LR_KERNEL_SHADING_MEDIUM_H

#include "kernel/shading/material.h"

typedef struct {
    v3 absorption; /* of the glass with the highest priority, or else the innermost */
    vf density;    /* of all fogs together */
    vu fog;        /* one of them, picked in proportion to its density */
} medium;

INLINE bool has_media(const lr_world *world)
{
    return world->material_table->traits & LR_TRAIT_MEDIUM;
}

/* Applies those of the `maps`, a bit for each slot, that a medium has, some way along each ray. */
void map_inside(const lr_batch *batch, const uint32_t *slots, const vray *ray, vf distance,
                vu index, uint32_t maps, vm lanes, material *inside) PER_ISA(map_inside);
/* At the rays' origins. */
medium medium_around(const lr_batch *batch, const ray_bank *bank, const uint32_t *slots,
                     const vray *ray, vf pick) PER_ISA(medium_around);
/* Air where there is none. */
typedef struct {
    vf priority, ior, dispersion;
} ranked_body;

/* The body with the highest priority on the outer side of a surface of the material `own`. */
ranked_body body_around(const lr_world *world, const ray_bank *bank, const uint32_t *slots, vu own,
                        vm leaving) PER_ISA(body_around);
/* Rays in `crossing` go in through a front, or out through a back, of the material. */
void cross_boundary(ray_bank *bank, const uint32_t *slots, vu material_index, vm crossing, vm front)
    PER_ISA(cross_boundary);

INLINE v3 transmittance(v3 extinction, vf distance)
{
    return (v3){vexp(-extinction.x * distance), vexp(-extinction.y * distance),
                vexp(-extinction.z * distance)};
}

#endif
