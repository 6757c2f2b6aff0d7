/* The triangle's intersection test, which traversal inlines. */
#ifndef LR_KERNEL_SHAPES_TRIANGLE_H
#define LR_KERNEL_SHAPES_TRIANGLE_H

#include "kernel/shapes/shape.h"
#include "kernel/track.h"

typedef struct {
    v3 a, b, c;
} vtriangle;

/* Two linear maps that are zero along the ray. A corner lands on the same spot whichever triangle
 * it belongs to, so no ray slips between neighbours (Woop, Benthin and Wald, "Watertight
 * ray/triangle intersection", 2013, with their choice of axes folded into the maps). */
typedef struct {
    v3 across, up;
    vf across_origin, up_origin;
} triangle_ray;

INLINE triangle_ray prepare_for_triangles(const vray *ray)
{
    v3 d = ray->direction, size = v3_abs(d);
    vm by_x = vless(vmax(size.y, size.z), size.x), by_y = vless(size.z, size.y);
    v3 s = v3_scale(d, -1 / vselect(by_x, d.x, vselect(by_y, d.y, d.z)));
    vf zero = vsplat(0), one = vsplat(1);
    v3 across = v3_select(by_x, (v3){s.y, one, zero},
                          v3_select(by_y, (v3){zero, s.z, one}, (v3){one, zero, s.x}));
    v3 up = v3_select(by_x, (v3){s.z, zero, one},
                      v3_select(by_y, (v3){one, s.x, zero}, (v3){zero, one, s.y}));
    return (triangle_ray){across, up, -v3_dot(across, ray->origin), -v3_dot(up, ray->origin)};
}

INLINE vpair flatten(const triangle_ray *ray, v3 p)
{
    v3 a = ray->across, b = ray->up;
    return (vpair){vfma(p.x, a.x, vfma(p.y, a.y, vfma(p.z, a.z, ray->across_origin))),
                   vfma(p.x, b.x, vfma(p.y, b.y, vfma(p.z, b.z, ray->up_origin)))};
}

/* Unfused on purpose: the sign is then right or zero, and exactly opposite for the neighbour. */
INLINE vf edge_side(vpair from, vpair to)
{
    return from.u * to.v - from.v * to.u;
}

INLINE v3 flat_weights(vpair a, vpair b, vpair c)
{
    return (v3){edge_side(b, c), edge_side(c, a), edge_side(a, b)};
}

/* The corners' weights where the ray meets the triangle's plane, times one factor. */
INLINE v3 corner_weights(const triangle_ray *ray, vtriangle triangle)
{
    return flat_weights(flatten(ray, triangle.a), flatten(ray, triangle.b),
                        flatten(ray, triangle.c));
}

INLINE vm pierces(v3 weights)
{
    vf least = vmin(weights.x, vmin(weights.y, weights.z)), most = v3_largest(weights);
    /* Exactly one sign appears: with neither, the triangle is seen edge-on. */
    return vnegative(least) ^ vpositive(most);
}

INLINE v3 triangle_normal(vtriangle triangle)
{
    return v3_cross(v3_sub(triangle.b, triangle.a), v3_sub(triangle.c, triangle.a));
}

/* Adds HIT_BACK to the hit of a ray that meets the back. */
INLINE vf plane_distance(const vray *ray, v3 corner, v3 normal, vu *hit)
{
    vf slope = v3_dot(normal, ray->direction);
    *hit |= ~(vu)slope & HIT_BACK;
    return v3_dot(normal, v3_sub(corner, ray->origin)) / slope;
}

INLINE vf triangle_distance(const vray *ray, vtriangle triangle, vu *hit)
{
    return plane_distance(ray, triangle.a, triangle_normal(triangle), hit);
}

INLINE vtriangle corners_at(members leaf, size_t first_field)
{
    return (vtriangle){field3(leaf, first_field), field3(leaf, first_field + 3),
                       field3(leaf, first_field + 6)};
}

INLINE vtriangle move_corners(vtriangle t, vtriangle moves, vf part)
{
    return (vtriangle){v3_add_scaled(t.a, moves.a, part), v3_add_scaled(t.b, moves.b, part),
                       v3_add_scaled(t.c, moves.c, part)};
}

INLINE vtriangle triangle_of(members leaf, uint32_t segments, vf time)
{
    vtriangle t = corners_at(leaf, LR_LEAF_SHAPE);
    for (uint32_t i = 0; i < segments; i++)
        t = move_corners(t, corners_at(leaf, LR_TRIANGLE_FIELDS + 9 * (size_t)i),
                         segment_progress(time, i, segments));
    return t;
}

#endif
