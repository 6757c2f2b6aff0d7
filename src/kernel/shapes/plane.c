/* The plane y = 0, whose uv is (x, -z). */
#include "kernel/shapes/shape.h"

static vf plane_distance(const lr_geometry *geometry, const vray *ray)
{
    (void)geometry;
    return -ray->origin.y / ray->direction.y;
}

static void plane_surface(const surface_query *query, surface *found)
{
    v3 p = end_of(query->ray);
    vf zero = vsplat(0), one = vsplat(1);
    found->point = (v3){p.x, zero, p.z};
    found->normal = (v3){zero, one, zero};
    found->error = zero;
    found->uv = (vpair){p.x, -p.z};
    found->along_u = (v3){one, zero, zero};
    found->along_v = (v3){zero, zero, -one};
}

const shape_class plane_shape = {
    .distance = plane_distance, .surface = plane_surface, .is_flat = true};
