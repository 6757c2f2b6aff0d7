/* The sphere's intersection test, which traversal inlines. */
#ifndef LR_KERNEL_SHAPES_SPHERE_H
#define LR_KERNEL_SHAPES_SPHERE_H

#include "kernel/shapes/shape.h"
#include "kernel/track.h"

/* Where a ray's line cuts a sphere. The square is negative if it does not. */
typedef struct {
    vf middle, half_squared;
} chord;

/* By the ray's distance from the centre, which stays precise for a small sphere far away (Haines
 * and others, "Precision improvements for ray/sphere intersection", 2019). */
INLINE chord chord_of(const vray *ray, v3 center, vf radius)
{
    v3 to_center = v3_sub(center, ray->origin);
    vf middle = v3_dot(to_center, ray->direction);
    v3 aside = v3_add_scaled(to_center, ray->direction, -middle);
    return (chord){middle, vfma(-aside.x, aside.x,
                                vfma(-aside.y, aside.y, vfma(-aside.z, aside.z, radius * radius)))};
}

INLINE vf chord_distance(chord cut)
{
    vf half = vsqrt(cut.half_squared);
    return first_ahead(cut.middle - half, cut.middle + half);
}

INLINE vf sphere_distance(const vray *ray, v3 center, vf radius)
{
    return chord_distance(chord_of(ray, center, radius));
}

INLINE vf radius_of(members leaf)
{
    return field(leaf, LR_LEAF_SHAPE + 3);
}

INLINE v3 move_of(members leaf, uint32_t segment)
{
    return field3(leaf, LR_SPHERE_FIELDS + 3 * (size_t)segment);
}

INLINE v3 center_of(members leaf, uint32_t segments, vf time)
{
    v3 center = field3(leaf, LR_LEAF_SHAPE);
    for (uint32_t i = 0; i < segments; i++)
        center = v3_add_scaled(center, move_of(leaf, i), segment_progress(time, i, segments));
    return center;
}

/* The book's mapping: u from -x round through +z, and v from the bottom up. */
static inline void map_around(v3 outward, surface *found)
{
    vf ring = vsqrt(vfma(outward.x, outward.x, outward.z * outward.z));
    found->uv = (vpair){vatan2(-outward.z, outward.x) + 0.5F, 2 * vatan2(ring, -outward.y)};
    found->along_u = v3_scale((v3){outward.z, vsplat(0), -outward.x}, vsplat(2 * PI));
    found->along_v = v3_scale(v3_cross(outward, found->along_u), 0.5F / (ring + 1e-20F));
}

INLINE void face_sphere(v3 outward, vf radius, bool textured, surface *found)
{
    found->normal = v3_flip_sign(outward, radius);
    found->inverted = vnegative(radius);
    if (!textured)
        return;
    map_around(outward, found);
    found->along_u = v3_scale(found->along_u, vabs(radius));
    found->along_v = v3_scale(found->along_v, vabs(radius));
}

v3 sample_sphere(const vmatrix *to_world, vpair spot, v3 *normal) PER_ISA(sample_sphere);
vf sphere_density(const vmatrix *to_world, v3 normal) PER_ISA(sphere_density);

#endif
