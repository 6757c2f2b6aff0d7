/* The giant sphere's intersection test, which traversal inlines. */
#ifndef LR_KERNEL_SHAPES_GIANT_H
#define LR_KERNEL_SHAPES_GIANT_H

#include "kernel/shapes/sphere.h"

#include <math.h>

/* |p - centre|^2 - radius^2 for p = anchor + offset, with the large terms cancelled by hand. */
INLINE vf giant_excess(const lr_geometry *giant, v3 offset)
{
    return v3_dot(offset,
                  v3_add_scaled(offset, v3_splat(giant->up), vsplat(2 * fabsf(giant->radius))));
}

INLINE vf giant_distance(const lr_geometry *giant, const vray *ray)
{
    v3 offset = v3_sub(ray->origin, v3_splat(giant->anchor));
    v3 from_center = v3_add_scaled(offset, v3_splat(giant->up), vsplat(fabsf(giant->radius)));
    vf excess = giant_excess(giant, offset), along = v3_dot(ray->direction, from_center);
    /* A ray that is outside and heading away cannot hit. */
    if (!vany(vnegative(vmin(excess, along))))
        return vsplat(0);
    vf longer = -along - vflip_sign(vsqrt(vfma(along, along, -excess)), along);
    return first_ahead(excess / longer, longer);
}

#endif
