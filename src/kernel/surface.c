/* Each shape puts the point back on its exact surface, so that the error left depends on the shape
 * alone and not on how far the ray came. The factors on ROUNDING cover the rounding of that point,
 * of the offset, and of the next intersection test. */
#include "kernel/surface.h"

#include "kernel/intersect.h"
#include "kernel/trace.h"
#include "kernel/track.h"

INLINE v3 end_of(const vray *ray)
{
    return v3_add_scaled(ray->origin, ray->direction, ray->limit);
}

/* The book's mapping: u from -x round through +z, and v from the bottom up. */
static void map_around(v3 outward, surface *found)
{
    vf ring = vsqrt(vfma(outward.x, outward.x, outward.z * outward.z));
    found->uv = (vpair){vatan2(-outward.z, outward.x) + 0.5F, 2 * vatan2(ring, -outward.y)};
    found->along_u = (v3){outward.z, vsplat(0), -outward.x};
    found->along_v = v3_cross(outward, found->along_u);
}

INLINE void face_sphere(v3 outward, vf radius, bool textured, surface *found)
{
    found->normal = v3_flip_sign(outward, radius);
    found->inverted = vnegative(radius);
    if (textured)
        map_around(outward, found);
}

INLINE void sphere_surface(const lr_geometry *geometry, const vray *ray, vf time, bool textured,
                           surface *found)
{
    indices sphere = spill(found->primitive);
    vf f[4];
    vload_rows4(geometry->spheres, 4, sphere.at, f);
    v3 center = v3_from(f);
    vf radius = vabs(f[3]);
    for (uint32_t i = 0; i < geometry->segments; i++) {
        v3 move = v3_load_rows(geometry->moves + 3 * (size_t)i, 3 * (size_t)geometry->segments,
                               sphere.at);
        center = v3_add_scaled(center, move, segment_progress(time, i, geometry->segments));
    }
    v3 outward =
        v3_normalize(v3_add_scaled(v3_sub(ray->origin, center), ray->direction, ray->limit));
    found->point = v3_add_scaled(center, outward, radius);
    found->error = vfma(radius, vsplat(4), v3_size(center)) * (4 * ROUNDING);
    face_sphere(outward, f[3], textured, found);
    found->tinted = geometry->colors != NULL;
    if (found->tinted)
        found->tint = v3_load_rows(geometry->colors, 3, sphere.at);
}

INLINE void giant_surface(const lr_geometry *giant, const vray *ray, bool textured, surface *found)
{
    float radius = fabsf(giant->radius);
    v3 point = end_of(ray), offset = v3_sub(point, v3_splat(giant->anchor));
    v3 outward = v3_normalize(v3_add_scaled(v3_splat(giant->up), offset, vsplat(1 / radius)));
    found->point = v3_add_scaled(point, outward, giant_excess(giant, offset) * (-0.5F / radius));
    found->error =
        (vfma(v3_size(offset), vsplat(4), v3_size(point)) + 1e-6F * radius) * (4 * ROUNDING);
    face_sphere(outward, vsplat(giant->radius), textured, found);
}

static void flat_surface(const vray *ray, bool is_disk, surface *found)
{
    v3 p = end_of(ray);
    vf zero = vsplat(0), one = vsplat(1);
    found->point = (v3){p.x, zero, p.z};
    found->normal = (v3){zero, one, zero};
    found->error = zero;
    found->uv = is_disk ? (vpair){0.5F + 0.5F * p.x, 0.5F - 0.5F * p.z} : (vpair){p.x, -p.z};
    found->along_u = (v3){one, zero, zero};
    found->along_v = (v3){zero, zero, -one};
}

static void cylinder_surface(const vray *ray, vf slack, surface *found)
{
    /* Points keep clear of the rims, so that an offset from one face cannot cross the other. */
    const float error = 16 * ROUNDING;
    vf margin = vmin(4 * (error + slack), vsplat(0.25F));
    v3 p = end_of(ray), outward = v3_normalize((v3){p.x, vsplat(0), p.z});
    vf ring = v3_dot(p, outward), above = p.y - 0.5F;
    vm on_cap = vless(vabs(vabs(above) - 0.5F), vabs(ring - 1));
    surface cap;
    flat_surface(ray, true, &cap);
    map_around(outward, found);
    found->point = v3_scale(outward, vselect(on_cap, vmin(ring, 1 - margin), vsplat(1)));
    found->point.y =
        vselect(on_cap, vkeep(vpositive(above), vsplat(1)), vmin(vmax(p.y, margin), 1 - margin));
    found->normal = v3_select(on_cap, v3_flip_sign(cap.normal, above), outward);
    found->error = vsplat(error);
    found->uv = (vpair){vselect(on_cap, cap.uv.u, found->uv.u), vselect(on_cap, cap.uv.v, p.y)};
    found->along_u = v3_select(on_cap, cap.along_u, found->along_u);
    found->along_v = v3_select(on_cap, cap.along_v, found->along_v);
}

/* `slack` is how far the next ray's start may stray through being placed in the world. */
INLINE void local_surface(const lr_geometry *geometry, const vray *ray, vf time, vf slack,
                          bool textured, surface *found)
{
    switch (geometry->kind) {
    case LR_GEOMETRY_SPHERES:
        sphere_surface(geometry, ray, time, textured, found);
        break;
    case LR_GEOMETRY_GIANT:
        giant_surface(geometry, ray, textured, found);
        break;
    case LR_GEOMETRY_TRIANGLES:
        triangle_surface(geometry, ray, slack, textured, found);
        break;
    case LR_GEOMETRY_CYLINDER:
        cylinder_surface(ray, slack, found);
        break;
    default:
        flat_surface(ray, geometry->kind == LR_GEOMETRY_DISK, found);
    }
}

static void placed_surface(const lr_geometry *geometry, const vmatrix *to_world, const vray *ray,
                           vf time, bool textured, surface *found)
{
    vmatrix dual = matrix_dual(to_world);
    vf stretch;
    vray local = ray_within(ray, &dual, &stretch);
    vmatrix sizes = {v3_abs(dual.x), v3_abs(dual.y), v3_abs(dual.z), dual.origin};
    v3 end = end_of(ray);
    vf reach = vfma(v3_size(v3_sub(end, to_world->origin)), vsplat(4), v3_size(end));
    vf slack = v3_largest(matrix_dots(&sizes, v3_grey(reach))) * (6 * ROUNDING);
    local_surface(geometry, &local, time, slack, textured, found);
    v3 offset = matrix_vector(to_world, found->point), normal = matrix_vector(&dual, found->normal);
    /* Carrying the next ray into the instance rounds again, by as much as the terms that it sums.
     */
    vf carried = v3_dot(v3_abs(found->normal), matrix_dots(&sizes, v3_abs(offset)));
    vf shrink = 1 / v3_length(normal);
    found->point = v3_add(offset, to_world->origin);
    found->normal = v3_scale(normal, shrink);
    found->error = vfma(vfma(carried, vsplat(12 * ROUNDING), found->error), shrink,
                        (v3_size(found->point) + v3_size(offset)) * (4 * ROUNDING));
    if (found->smooth)
        found->shading = v3_normalize(matrix_vector(&dual, found->shading));
    if (textured) {
        found->along_u = matrix_vector(to_world, found->along_u);
        found->along_v = matrix_vector(to_world, found->along_v);
    }
}

/* A floor at y = 0 lies between two layers of a solid checker. Flat shapes take the layer on the
 * positive side; spheres, which only touch a boundary, the one inside them. */
static v3 solid_point(const lr_geometry *geometry, const surface *found)
{
    vf step = vfma(v3_size(found->point), vsplat(8 * ROUNDING), 2 * found->error);
    if (geometry->kind == LR_GEOMETRY_SPHERES || geometry->kind == LR_GEOMETRY_GIANT)
        return v3_add_scaled(found->point, found->normal, vselect(found->inverted, step, -step));
    return v3_add_scaled(found->point, v3_abs(found->normal), step);
}

void find_surface(const lr_batch *batch, const ray_bank *bank, const lr_geometry *geometry,
                  const uint32_t *slots, const vray *ray, surface *found)
{
    const lr_world *world = batch->world;
    bool textured = world->palette->traits & LR_TRAIT_TEXTURED;
    vu first, segments, material, mask;
    if (geometry->only_instance == LR_NO_INDEX) {
        vf f[4];
        found->instance = instance_of_hit(bank, slots, ray->hit);
        vload_rows4(world->instances.items, 8, spill(found->instance).at, f);
        first = (vu)f[0], segments = (vu)f[1], material = (vu)f[2], mask = (vu)f[3];
    } else {
        const lr_instance *only = &world->instances.items[geometry->only_instance];
        found->instance = vsplat_u(geometry->only_instance);
        first = vsplat_u(only->track.first), segments = vsplat_u(only->track.segments);
        material = vsplat_u(only->material), mask = vsplat_u(only->material_mask);
    }
    found->primitive = ray->hit & HIT_PRIMITIVE;
    if (geometry->materials)
        material += (vu)vgather(geometry->materials, found->primitive) & mask;
    found->material = material;
    found->inverted = vno_lanes();
    vf time = load_times(batch, slots);
    if (vany(~vis(first, 0)) || geometry->only_instance == LR_NO_INDEX) {
        vmatrix to_world = track_at(world, first, segments, time);
        placed_surface(geometry, &to_world, ray, time, textured, found);
    } else {
        local_surface(geometry, ray, time, vsplat(0), textured, found);
    }
    if (textured)
        found->solid_point = solid_point(geometry, found);
}
