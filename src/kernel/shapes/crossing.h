/* What a solid asks of each closed shape in it: where a ray starts, and where that next changes. */
#ifndef LR_KERNEL_SHAPES_CROSSING_H
#define LR_KERNEL_SHAPES_CROSSING_H

#include "kernel/ray.h"

typedef struct {
    vm inside;   /* the ray's origin */
    vf distance; /* to the surface; FAR or more if the ray never meets it */
} crossing;

/* The stretch of a ray's whole line that is within a convex shape. It is empty unless enter <
 * leave.
 */
typedef struct {
    vf enter, leave;
} span;

INLINE span overlap(span a, span b)
{
    return (span){vmax(a.enter, b.enter), vmin(a.leave, b.leave)};
}

/* Between two parallel planes, along the one coordinate that crosses them. */
INLINE span slab_span(vf origin, vf direction, float low, float high)
{
    vf inverse = safe_inverse(direction);
    vf a = (low - origin) * inverse, b = (high - origin) * inverse;
    return (span){vmin(a, b), vmax(a, b)};
}

INLINE span box_span(v3 origin, v3 direction, const float *min, const float *max)
{
    return overlap(slab_span(origin.x, direction.x, min[0], max[0]),
                   overlap(slab_span(origin.y, direction.y, min[1], max[1]),
                           slab_span(origin.z, direction.z, min[2], max[2])));
}

INLINE span ball_span(v3 to_center, v3 direction, vf radius)
{
    vf middle = v3_dot(to_center, direction);
    v3 aside = v3_add_scaled(to_center, direction, -middle);
    vf half = vsafe_sqrt(radius * radius - v3_dot(aside, aside));
    return (span){middle - half, middle + half};
}

INLINE crossing crossing_of(span within)
{
    vm ahead = vless(within.enter, within.leave) & vpositive(within.leave);
    return (crossing){ahead & ~vpositive(within.enter),
                      vselect(ahead, first_ahead(within.enter, within.leave), vsplat(FAR))};
}

/* As a shape_class's `distance` gives it. */
INLINE vf distance_of(crossing next)
{
    return vkeep(vless(next.distance, vsplat(FAR)), next.distance);
}

/* Of the unit shapes. A cone with both radii 1 is the cylinder. */
crossing cross_cone(const vray *ray, float bottom, float top) PER_ISA(cross_cone);
crossing cross_torus(const vray *ray, float tube) PER_ISA(cross_torus);

#endif
