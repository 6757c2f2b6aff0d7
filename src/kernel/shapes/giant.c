/* A sphere so large that it is a floor or a wall. It is measured from its point nearest the
 * camera, since from its far centre floats would be too coarse. */
#include "kernel/shapes/sphere.h"

#include <math.h>

/* |p - centre|^2 - radius^2 for p = anchor + offset, with the large terms cancelled by hand. */
INLINE vf giant_excess(const lr_geometry *giant, v3 offset)
{
    return v3_dot(offset,
                  v3_add_scaled(offset, v3_splat(giant->up), vsplat(2 * fabsf(giant->radius))));
}

static vf giant_distance(const lr_geometry *giant, const vray *ray)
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

static void giant_surface(const surface_query *query, surface *found)
{
    const lr_geometry *giant = query->geometry;
    float radius = fabsf(giant->radius);
    v3 point = end_of(query->ray), offset = v3_sub(point, v3_splat(giant->anchor));
    v3 outward = v3_normalize(v3_add_scaled(v3_splat(giant->up), offset, vsplat(1 / radius)));
    found->point = v3_add_scaled(point, outward, giant_excess(giant, offset) * (-0.5F / radius));
    found->error =
        (vfma(v3_size(offset), vsplat(4), v3_size(point)) + 1e-6F * radius) * (4 * ROUNDING);
    face_sphere(outward, vsplat(giant->radius), query->textured, found);
    found->tinted = giant->colors != NULL;
    if (found->tinted)
        found->tint = v3_splat(giant->colors);
}

const shape_class giant_shape = {.distance = giant_distance,
                                 .surface = giant_surface,
                                 .sample = sample_sphere,
                                 .density = sphere_density,
                                 .is_curved = true};
