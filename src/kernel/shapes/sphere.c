#include "kernel/shapes/sphere.h"

static void sphere_surface(const surface_query *query, surface *found)
{
    const lr_geometry *geometry = query->geometry;
    const vray *ray = query->ray;
    indices sphere = spill(found->primitive);
    vf f[4];
    vload_rows4(geometry->spheres, 4, sphere.at, f);
    v3 center = v3_from(f);
    vf radius = vabs(f[3]);
    for (uint32_t i = 0; i < geometry->segments; i++) {
        v3 move = v3_load_rows(geometry->moves + 3 * (size_t)i, 3 * (size_t)geometry->segments,
                               sphere.at);
        center = v3_add_scaled(center, move, segment_progress(query->time, i, geometry->segments));
    }
    v3 outward =
        v3_normalize(v3_add_scaled(v3_sub(ray->origin, center), ray->direction, ray->tmax));
    found->point = v3_add_scaled(center, outward, radius);
    found->error = vfma(radius, vsplat(4), v3_size(center)) * (4 * ROUNDING);
    face_sphere(outward, f[3], query->textured, found);
    found->tinted = geometry->colors != NULL;
    if (found->tinted)
        found->tint = v3_load_rows(geometry->colors, 3, sphere.at);
}

v3 sample_sphere(const vmatrix *to_world, vpair spot, v3 *normal)
{
    (void)to_world;
    *normal = sphere_point(spot.u, spot.v);
    return *normal;
}

vf sphere_density(const vmatrix *to_world, v3 normal)
{
    (void)to_world, (void)normal;
    return vsplat(0.25F / PI);
}

const shape_class sphere_shape = {.surface = sphere_surface,
                                  .sample = sample_sphere,
                                  .density = sphere_density,
                                  .is_curved = true};
