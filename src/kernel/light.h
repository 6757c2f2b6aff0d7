/* Light sampling. It first picks evenly among each sun, the sky and the tree of all other lights.
 *
 * A glowing shape is sampled only for a direction. The shadow ray then has to hit that primitive,
 * and its emission is read where it does, so textures, sides and colours need no second code path.
 */
#ifndef LR_KERNEL_LIGHT_H
#define LR_KERNEL_LIGHT_H

#include "kernel/surface.h"

typedef struct {
    v3 direction;
    vf limit;  /* for the shadow ray */
    v3 weight; /* radiance / pdf; for a shape, 1 / pdf */
    vf pdf;    /* per solid angle, with the picks; 0 if no bounce could find this light */
    vu instance, primitive; /* the shape to hit, or LR_NO_INDEX to hit nothing */
    vf side;                /* of a curved shape: -1 going in, 1 coming out; otherwise 0 */
} light_sample;

INLINE size_t light_group_count(const lr_world *world)
{
    return world->suns.count + (world->sky_density.rows != 0) + (world->lights.count != 0);
}

INLINE light_sample choose_light(vm mask, light_sample yes, light_sample no)
{
    return (light_sample){v3_select(mask, yes.direction, no.direction),
                          vselect(mask, yes.limit, no.limit),
                          v3_select(mask, yes.weight, no.weight),
                          vselect(mask, yes.pdf, no.pdf),
                          vselect_u(mask, yes.instance, no.instance),
                          vselect_u(mask, yes.primitive, no.primitive),
                          vselect(mask, yes.side, no.side)};
}

INLINE light_sample distant_light(v3 direction, v3 weight, vf pdf)
{
    return (light_sample){direction,   vsplat(FAR), weight, pdf, vsplat_u(LR_NO_INDEX),
                          vsplat_u(0), vsplat(0)};
}

/* light.c */
light_sample sample_light(const lr_world *world, v3 from, vf time, vf pick, vpair spot)
    PER_ISA(sample_light);
/* One of world->lights, leaving out the chance of picking it. */
light_sample sample_one_light(const lr_world *world, vu light, v3 from, vf time, vpair spot)
    PER_ISA(sample_one_light);
/* The density with which sample_light, at `from`, finds a point that a bounce has hit. */
vf light_pdf(const lr_world *world, v3 from, v3 direction, vf time, const surface *hit, vm lanes)
    PER_ISA(light_pdf);

/* sky.c; the samples leave out the chance of picking them. */
light_sample sample_sun(const lr_world *world, vu sun, vpair spot) PER_ISA(sample_sun);
light_sample sample_sky(const lr_world *world, vpair spot) PER_ISA(sample_sky);
/* The stage for paths that leave the scene. */
void add_sky(lr_batch *batch, const slot_list *escaped) PER_ISA(add_sky);

#endif
