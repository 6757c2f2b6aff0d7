/* One fat ray that bounds a packet of camera rays, so that a box can be ruled out for all at once.
 * Along each axis it holds the packet's extreme origins and directions, mirrored if need be so that
 * the leading edge moves forward. */
#ifndef LR_KERNEL_BEAM_H
#define LR_KERNEL_BEAM_H

#include "kernel/intersect.h"

typedef struct {
    vf mirror;
    vf lead, lead_inverse, trail, trail_inverse;
    vm spreads; /* the trailing edge moves backward */
} beam_axis;

typedef struct {
    beam_axis x, y, z;
    float limit;  /* the farthest of the rays' limits */
    size_t count; /* of rays */
} beam;

INLINE beam_axis bound_axis(vf least_origin, vf most_origin, vf least_step, vf most_step)
{
    vf low = vsplat(vlowest(least_origin)), high = vsplat(vhighest(most_origin));
    vf slow = vsplat(vlowest(least_step)), fast = vsplat(vhighest(most_step));
    vm forward = vpositive(slow + fast);
    vf trail_step = vselect(forward, slow, -fast);
    vf trail_inverse = safe_inverse(trail_step);
    return (beam_axis){.mirror = vselect(forward, vsplat(1), vsplat(-1)),
                       .lead = vselect(forward, high, -low),
                       .lead_inverse = vabs(safe_inverse(vselect(forward, fast, slow))),
                       .trail = vselect(forward, low, -high),
                       .trail_inverse = trail_inverse,
                       .spreads = vnegative(trail_inverse)};
}

INLINE beam bound_rays(const ray_row *rays, const uint32_t *slots, size_t count)
{
    vray least = load_rays(rays, slots), most = least;
    for (size_t i = LANES; i < count; i += LANES) {
        vray ray = load_rays(rays, slots + i);
        least.origin = v3_min(least.origin, ray.origin);
        most.origin = v3_max(most.origin, ray.origin);
        least.direction = v3_min(least.direction, ray.direction);
        most.direction = v3_max(most.direction, ray.direction);
        most.limit = vmax(most.limit, ray.limit);
    }
    return (beam){bound_axis(least.origin.x, most.origin.x, least.direction.x, most.direction.x),
                  bound_axis(least.origin.y, most.origin.y, least.direction.y, most.direction.y),
                  bound_axis(least.origin.z, most.origin.z, least.direction.z, most.direction.z),
                  vhighest(most.limit), count};
}

INLINE void narrow_span(const beam_axis *axis, vf center, vf reach, vf *enter, vf *leave)
{
    vf reached = (vfma(center, axis->mirror, -reach) - axis->lead) * axis->lead_inverse;
    vf trailed = (vfma(center, axis->mirror, reach) - axis->trail) * axis->trail_inverse;
    *enter = vmax(*enter, vselect(axis->spreads, vmax(reached, trailed), reached));
    *leave = vselect(axis->spreads, *leave, vmin(*leave, trailed));
}

INLINE vm beam_enters_box(const beam *self, vbox box, vf *distance)
{
    vf leave = vsplat(self->limit);
    *distance = vsplat(TINY);
    narrow_span(&self->x, box.center.x, box.reach.x, distance, &leave);
    narrow_span(&self->y, box.center.y, box.reach.y, distance, &leave);
    narrow_span(&self->z, box.center.z, box.reach.z, distance, &leave);
    return spans_overlap(*distance, leave);
}

#endif
