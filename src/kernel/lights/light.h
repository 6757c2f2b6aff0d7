/* What every kind of light gives when it is sampled. */
#ifndef LR_KERNEL_LIGHTS_LIGHT_H
#define LR_KERNEL_LIGHTS_LIGHT_H

#include "kernel/shapes/surface.h"

/* The primitive of a sample of the sky; a sun's is 0. */
enum { SKY_PRIMITIVE = 1 };

typedef struct {
    v3 direction;
    vf tmax;                /* for the shadow ray */
    v3 weight;              /* radiance / pdf; for a shape, 1 / pdf */
    vf pdf;                 /* for MIS, per solid angle; 0 if no bounce could find this light */
    vu instance, primitive; /* the shape to hit, or LR_NO_INDEX to hit nothing */
    vf side;                /* of a curved shape: -1 going in, 1 coming out; otherwise 0 */
    vu light;               /* in world->lights, or LR_NO_INDEX */
    vf distance;            /* to the point on that light, or to the box that encloses it */
} light_sample;

/* A point that is being lit. Its normal only steers the choice of a light. */
typedef struct {
    v3 point, normal;
    vm is_two_sided; /* light from behind counts too */
} receiver;

/* A guess at how much of the light from a direction counts, which is never quite 0. `slack` is the
 * sine of the light's angular radius. */
INLINE vf facing_share(const receiver *at, v3 direction, vf slack)
{
    return vselect(at->is_two_sided, vsplat(1),
                   vclamp(v3_dot(at->normal, direction) + slack, 1e-4F, 1));
}

/* Each sun, the sky and the tree of all other lights. For MIS, each counts as equally likely. */
INLINE size_t light_group_count(const lr_world *world)
{
    return world->suns.count + (world->sky_density.rows != 0) + (world->lights.count != 0);
}

INLINE light_sample choose_light(vm mask, light_sample yes, light_sample no)
{
    return (light_sample){v3_select(mask, yes.direction, no.direction),
                          vselect(mask, yes.tmax, no.tmax),
                          v3_select(mask, yes.weight, no.weight),
                          vselect(mask, yes.pdf, no.pdf),
                          vselect_u(mask, yes.instance, no.instance),
                          vselect_u(mask, yes.primitive, no.primitive),
                          vselect(mask, yes.side, no.side),
                          vselect_u(mask, yes.light, no.light),
                          vselect(mask, yes.distance, no.distance)};
}

INLINE light_sample distant_light(v3 direction, v3 weight, vf pdf)
{
    return (light_sample){direction, vsplat(FAR),           weight,
                          pdf,       vsplat_u(LR_NO_INDEX), vsplat_u(0),
                          vsplat(0), vsplat_u(LR_NO_INDEX), vsplat(FAR)};
}

/* Zero in place of the infinity or NaN of a light seen edge-on, or with no area. */
INLINE vf usable_pdf(vf pdf)
{
    return vkeep(vless(pdf, vsplat(1e30F)), pdf);
}

INLINE v3 weight_of_pdf(vf pdf)
{
    return v3_grey(vkeep(vless(vsplat(1e-20F), pdf), 1 / pdf));
}

/* Lights from world->lights, at a ray's time. */
typedef struct {
    vmatrix to_world;
    vu kind, node;
    indices index;
} placed_light;

/* Each works on all lanes, and those of other kinds are thrown away. Both leave out the chance of
 * picking the light. */
typedef struct {
    light_sample (*sample)(const lr_world *world, const placed_light *light, vm lanes, v3 from,
                           vpair spot);
    /* The density with which `sample` finds a point that a bounce has hit; NULL if none can. */
    vf (*pdf)(const lr_world *world, const placed_light *light, vm lanes, v3 from, v3 direction,
              const surface *hit);
} light_class;

#define X(KIND, name) extern const light_class name##_light PER_ISA(name##_light);
LR_LIGHT_KINDS(X)
#undef X

#endif
