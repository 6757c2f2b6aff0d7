/* The disk of radius 1 in y = 0, which fills the square of uvs. */
#include "kernel/shapes/shape.h"

static vf disk_distance(const lr_geometry *geometry, const vray *ray)
{
    vf distance = plane_shape.distance(geometry, ray);
    v3 p = v3_add_scaled(ray->origin, ray->direction, distance);
    return vkeep(vless_equal(vfma(p.x, p.x, p.z * p.z), vsplat(1)), distance);
}

static void disk_surface(const surface_query *query, surface *found)
{
    plane_shape.surface(query, found);
    found->uv = (vpair){0.5F + 0.5F * found->uv.u, 0.5F + 0.5F * found->uv.v};
    found->along_u.x *= 2;
    found->along_v.z *= 2;
}

static v3 sample(const vmatrix *to_world, vpair spot, v3 *normal)
{
    (void)to_world;
    *normal = (v3){vsplat(0), vsplat(1), vsplat(0)};
    return v3_scale(polar_direction(vsplat(0), vsplat(1), spot.v), vsqrt(spot.u));
}

static vf density(const vmatrix *to_world, v3 normal)
{
    (void)to_world, (void)normal;
    return vsplat(1 / PI);
}

const shape_class disk_shape = {.distance = disk_distance,
                                .surface = disk_surface,
                                .sample = sample,
                                .density = density,
                                .is_flat = true};
