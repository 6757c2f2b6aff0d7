/* Rays against boxes: many rays against one box, or one ray against many. */
#ifndef LR_KERNEL_TRAVERSAL_BOX_H
#define LR_KERNEL_TRAVERSAL_BOX_H

#include "kernel/ray.h"

#include <math.h>

typedef struct {
    v3 center, half_extent;
} vbox;

typedef struct {
    v3 inverse, offset, slope;
} box_ray;

/* A point or a direction in the axes of the tree's boxes. */
INLINE v3 in_axes_of(const lr_tree *tree, v3 a)
{
    if (!tree->is_turned)
        return a;
    return (v3){v3_dot(v3_splat(tree->axes.rows[0]), a), v3_dot(v3_splat(tree->axes.rows[1]), a),
                v3_dot(v3_splat(tree->axes.rows[2]), a)};
}

INLINE box_ray prepare_for_boxes(const lr_tree *tree, const vray *ray)
{
    v3 origin = in_axes_of(tree, ray->origin), d = in_axes_of(tree, ray->direction);
    v3 inverse = {safe_inverse(d.x), safe_inverse(d.y), safe_inverse(d.z)};
    return (box_ray){inverse, v3_negate(v3_mul(origin, inverse)), v3_abs(inverse)};
}

/* `enter` is positive. Errs toward a hit: boxes are grown by their own rounding, and 48 steps in
 * the last digit allow for the distances' and for ties. */
INLINE vm spans_overlap(vf enter, vf leave)
{
    return vless_i((vi)enter, (vi)((vu)leave + 48));
}

INLINE vm enters_box(const box_ray *ray, vf tmax, vbox box, vf *distance)
{
    vf x = vfma(box.center.x, ray->inverse.x, ray->offset.x);
    vf y = vfma(box.center.y, ray->inverse.y, ray->offset.y);
    vf z = vfma(box.center.z, ray->inverse.z, ray->offset.z);
    v3 r = box.half_extent, s = ray->slope;
    *distance = vmax_positive(vmax_positive(vsplat(TINY), vfma(r.x, -s.x, x)),
                              vmax_positive(vfma(r.y, -s.y, y), vfma(r.z, -s.z, z)));
    return spans_overlap(*distance,
                         vmin_positive(vmin_positive(tmax, vfma(r.x, s.x, x)),
                                       vmin_positive(vfma(r.y, s.y, y), vfma(r.z, s.z, z))));
}

#endif
