/* Ray against shape. Each test is written once and used both ways round: many rays against one
 * shape, or one ray against many. A distance is NaN or not positive for a miss. */
#ifndef LR_KERNEL_INTERSECT_H
#define LR_KERNEL_INTERSECT_H

#include "kernel/batch.h"

#include <math.h>

INLINE vm is_closer(vf distance, vf limit)
{
    return vpositive(distance) & vless(distance, limit);
}

/* ---- Boxes ---- */

typedef struct {
    v3 center, reach;
} vbox;

typedef struct {
    v3 inverse, offset, slope;
} box_ray;

/* Keeps products with coordinates finite. */
INLINE vf safe_inverse(vf x)
{
    return vclamp(1 / x, -1e18F, 1e18F);
}

INLINE box_ray prepare_for_boxes(const vray *ray)
{
    v3 d = ray->direction, inverse = {safe_inverse(d.x), safe_inverse(d.y), safe_inverse(d.z)};
    return (box_ray){inverse, v3_negate(v3_mul(ray->origin, inverse)), v3_abs(inverse)};
}

/* Errs toward a hit: boxes are grown by their own rounding, and this allows for the distances'. */
INLINE vm spans_overlap(vf enter, vf leave)
{
    return vless_equal(enter, leave * (1 + 16 * ROUNDING));
}

INLINE vm enters_box(const box_ray *ray, vf limit, vbox box, vf *distance)
{
    vf x = vfma(box.center.x, ray->inverse.x, ray->offset.x);
    vf y = vfma(box.center.y, ray->inverse.y, ray->offset.y);
    vf z = vfma(box.center.z, ray->inverse.z, ray->offset.z);
    v3 r = box.reach, s = ray->slope;
    *distance =
        vmax(vmax(vsplat(TINY), vfma(r.x, -s.x, x)), vmax(vfma(r.y, -s.y, y), vfma(r.z, -s.z, z)));
    return spans_overlap(*distance, vmin(vmin(limit, vfma(r.x, s.x, x)),
                                         vmin(vfma(r.y, s.y, y), vfma(r.z, s.z, z))));
}

/* ---- Spheres ---- */

INLINE vf first_ahead(vf near, vf far)
{
    return vselect(vpositive(near), near, far);
}

/* By the ray's distance from the centre, which stays precise for a small sphere far away (Haines
 * and others, "Precision improvements for ray/sphere intersection", 2019). */
INLINE vf sphere_distance(const vray *ray, v3 center, vf radius)
{
    v3 to_center = v3_sub(center, ray->origin);
    vf middle = v3_dot(to_center, ray->direction);
    v3 aside = v3_add_scaled(to_center, ray->direction, -middle);
    vf half = vsqrt(
        vfma(-aside.x, aside.x, vfma(-aside.y, aside.y, vfma(-aside.z, aside.z, radius * radius))));
    return first_ahead(middle - half, middle + half);
}

/* |p - centre|^2 - radius^2 for p = anchor + offset, with the large terms cancelled by hand. */
INLINE vf giant_excess(const lr_geometry *giant, v3 offset)
{
    return v3_dot(offset,
                  v3_add_scaled(offset, v3_splat(giant->up), vsplat(2 * fabsf(giant->radius))));
}

/* A ray can hit only if either is negative. */
typedef struct {
    vf excess, along;
} giant_approach;

INLINE giant_approach approach_giant(const vray *ray, const lr_geometry *giant)
{
    v3 offset = v3_sub(ray->origin, v3_splat(giant->anchor));
    v3 from_center = v3_add_scaled(offset, v3_splat(giant->up), vsplat(fabsf(giant->radius)));
    return (giant_approach){giant_excess(giant, offset), v3_dot(ray->direction, from_center)};
}

INLINE vf giant_distance(giant_approach ray)
{
    vf longer = -ray.along - vflip_sign(vsqrt(vfma(ray.along, ray.along, -ray.excess)), ray.along);
    return first_ahead(ray.excess / longer, longer);
}

/* ---- Triangles ---- */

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

INLINE vm pierces(const triangle_ray *ray, vtriangle triangle)
{
    vpair a = flatten(ray, triangle.a), b = flatten(ray, triangle.b), c = flatten(ray, triangle.c);
    vf u = edge_side(b, c), v = edge_side(c, a), w = edge_side(a, b);
    vf least = vmin(u, vmin(v, w)), most = vmax(u, vmax(v, w));
    /* Exactly one sign appears: with neither, the triangle is seen edge-on. */
    return vnegative(least) ^ vpositive(most);
}

INLINE v3 triangle_normal(vtriangle triangle)
{
    return v3_cross(v3_sub(triangle.b, triangle.a), v3_sub(triangle.c, triangle.a));
}

INLINE vf triangle_distance(const vray *ray, vtriangle triangle)
{
    v3 normal = triangle_normal(triangle);
    return v3_dot(normal, v3_sub(triangle.a, ray->origin)) / v3_dot(normal, ray->direction);
}

/* ---- Unit shapes ---- */

/* As the overlap of a tube and a slab, so that its rims cannot leak. */
INLINE vf cylinder_distance(const vray *ray)
{
    v3 o = ray->origin, d = ray->direction;
    vf inverse = 1 / (vfma(d.x, d.x, d.z * d.z) + 1e-30F);
    vf middle = -vfma(o.x, d.x, o.z * d.z) * inverse;
    vf x = vfma(d.x, middle, o.x), z = vfma(d.z, middle, o.z), inside = 1 - vfma(x, x, z * z);
    vf half = vsafe_sqrt(inside * inverse), rise = safe_inverse(d.y);
    vf bottom = -o.y * rise, top = (1 - o.y) * rise;
    vf enter = vmax(middle - half, vmin(bottom, top)),
       leave = vmin(middle + half, vmax(bottom, top));
    return vkeep(vpositive(inside) & vless_equal(enter, leave), first_ahead(enter, leave));
}

INLINE vf unit_shape_distance(const vray *ray, lr_geometry_kind kind)
{
    if (kind == LR_GEOMETRY_CYLINDER)
        return cylinder_distance(ray);
    vf distance = -ray->origin.y / ray->direction.y;
    if (kind == LR_GEOMETRY_PLANE)
        return distance;
    v3 p = v3_add_scaled(ray->origin, ray->direction, distance);
    return vkeep(vless_equal(vfma(p.x, p.x, p.z * p.z), vsplat(1)), distance);
}

/* The ray in an instance's own space, where a unit of the world's is `stretch` long. */
INLINE vray ray_within(const vray *ray, const vmatrix *dual, vf *stretch)
{
    v3 direction = matrix_dots(dual, ray->direction);
    *stretch = v3_length(direction);
    return (vray){matrix_dots(dual, v3_sub(ray->origin, dual->origin)),
                  v3_scale(direction, 1 / *stretch), ray->limit * *stretch, ray->hit};
}

#endif
