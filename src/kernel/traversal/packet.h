/* Interval bounds on a packet of camera rays, so that a box can be ruled out for all at once.
 * Along each axis it holds the packet's extreme origins and directions, mirrored if need be so that
 * the leading edge moves forward. */
#ifndef LR_KERNEL_TRAVERSAL_PACKET_H
#define LR_KERNEL_TRAVERSAL_PACKET_H

#include "kernel/traversal/box.h"

typedef struct {
    vf mirror;
    vf lead, lead_inverse, trail, trail_inverse;
    vm spreads; /* the trailing edge moves backward */
} packet_axis;

typedef struct {
    packet_axis x, y, z;
    float tmax;   /* the farthest of the rays' limits */
    size_t count; /* of rays */
} packet;

INLINE packet_axis bound_axis(vf least_origin, vf most_origin, vf least_step, vf most_step)
{
    vf low = vsplat(vlowest(least_origin)), high = vsplat(vhighest(most_origin));
    vf slow = vsplat(vlowest(least_step)), fast = vsplat(vhighest(most_step));
    vm forward = vpositive(slow + fast);
    vf trail_step = vselect(forward, slow, -fast);
    vf trail_inverse = safe_inverse(trail_step);
    return (packet_axis){.mirror = vselect(forward, vsplat(1), vsplat(-1)),
                         .lead = vselect(forward, high, -low),
                         .lead_inverse = vabs(safe_inverse(vselect(forward, fast, slow))),
                         .trail = vselect(forward, low, -high),
                         .trail_inverse = trail_inverse,
                         .spreads = vnegative(trail_inverse)};
}

INLINE packet bound_rays(const ray_row *rays, const uint32_t *slots, size_t count)
{
    vray least = load_rays(rays, slots), most = least;
    for (size_t i = LANES; i < count; i += LANES) {
        vray ray = load_rays(rays, slots + i);
        least.origin = v3_min(least.origin, ray.origin);
        most.origin = v3_max(most.origin, ray.origin);
        least.direction = v3_min(least.direction, ray.direction);
        most.direction = v3_max(most.direction, ray.direction);
        most.tmax = vmax(most.tmax, ray.tmax);
    }
    return (packet){bound_axis(least.origin.x, most.origin.x, least.direction.x, most.direction.x),
                    bound_axis(least.origin.y, most.origin.y, least.direction.y, most.direction.y),
                    bound_axis(least.origin.z, most.origin.z, least.direction.z, most.direction.z),
                    vhighest(most.tmax), count};
}

INLINE void narrow_span(const packet_axis *axis, vf center, vf half_extent, vf *enter, vf *leave)
{
    vf reached = (vfma(center, axis->mirror, -half_extent) - axis->lead) * axis->lead_inverse;
    vf trailed = (vfma(center, axis->mirror, half_extent) - axis->trail) * axis->trail_inverse;
    *enter = vmax(*enter, vselect(axis->spreads, vmax(reached, trailed), reached));
    *leave = vselect(axis->spreads, *leave, vmin(*leave, trailed));
}

INLINE vm packet_enters_box(const packet *self, vbox box, vf *distance)
{
    vf leave = vsplat(self->tmax);
    *distance = vsplat(TINY);
    narrow_span(&self->x, box.center.x, box.half_extent.x, distance, &leave);
    narrow_span(&self->y, box.center.y, box.half_extent.y, distance, &leave);
    narrow_span(&self->z, box.center.z, box.half_extent.z, distance, &leave);
    return spans_overlap(*distance, leave);
}

#endif
