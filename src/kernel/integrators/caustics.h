/* The map of where photons land, and which light they carry. */
#ifndef LR_KERNEL_INTEGRATORS_CAUSTICS_H
#define LR_KERNEL_INTEGRATORS_CAUSTICS_H

#include "kernel/interaction.h"
#include "kernel/lights/light.h"

/* The share of the sky's radiance that photons carry. */
INLINE vf carried_of_sky(const lr_caustics *caustics, v3 radiance)
{
    return vmax(1 - caustics->sky_ceiling / (v3_largest(radiance) + TINY), vsplat(0));
}

INLINE vm is_carried(const lr_caustics *caustics, vu light, vm lanes)
{
    return vany(lanes)
               ? lanes &
                     vis((vu)vgather(caustics->carries_light, vselect_u(lanes, light, vsplat_u(0))),
                         1)
               : lanes;
}

/* The lanes whose material has a lobe that is not specular. */
INLINE vm receives_photons(const material *self)
{
    vm receives = vhas(self->traits, LR_EVALUATES) & ~vhas(self->traits, LR_IS_VOLUME);
    return receives & ~vhas(self->traits, LR_TRAIT_ALL_SPECULAR);
}

/* The share of a sampled light that photons carry. */
vf carried_of_light(const lr_batch *batch, const light_sample *light) PER_ISA(carried_of_light);
/* Appends to batch->bins. */
void store_photons(lr_batch *batch, const interaction *isect, vm lanes, v3 flux)
    PER_ISA(store_photons);

typedef struct {
    vm lanes;
    indices hashes, checks;
} cell_request;

typedef struct {
    cell_request wide, coarse;
} photon_request;

/* Starts fetching the cells of `lanes`, which other work can then overlap. Those in `sharp` may use
 * the fine cells. */
void request_photons(const lr_batch *batch, const interaction *isect, vm lanes, vm sharp,
                     photon_request *request) PER_ISA(request_photons);
/* The radiance that photons send back along the ray. */
v3 gather_photons(const lr_batch *batch, const interaction *isect, const photon_request *request)
    PER_ISA(gather_photons);

#endif
