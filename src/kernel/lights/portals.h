/* Aiming at the portals that guiding has learnt. */
#ifndef LR_KERNEL_LIGHTS_PORTALS_H
#define LR_KERNEL_LIGHTS_PORTALS_H

#include "kernel/guide.h"
#include "kernel/lights/light.h"

/* How much each portal is worth aiming at from a receiver. The sum is at most 1. */
typedef struct {
    vf each[LR_MAX_PORTALS], sum;
    vm is_inside; /* in front of them all */
} portal_weights;

portal_weights weigh_portals(const lr_portals *portals, const receiver *at) PER_ISA(weigh_portals);
/* `pick` is from 0 to the weights' sum. `weight` gets that of the portal picked. */
v3 aim_at_portal(const lr_portals *portals, const portal_weights *weights, v3 from, vf pick,
                 vpair spot, vf *weight) PER_ISA(aim_at_portal);
/* The portals' pdfs for a direction, each times its weight if there are `weights`, added up. */
vf portal_pdf(const lr_portals *portals, const portal_weights *weights, v3 from, v3 direction)
    PER_ISA(portal_pdf);

#endif
