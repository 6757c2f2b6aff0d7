/* The surface of an implicit solid: where its formula passes through 0, where that jumps across 0,
 * and where its box cuts it off. */
#include "kernel/shapes/implicit.h"

#include "kernel/batch.h"
#include "kernel/shapes/sphere.h"

/* For a formula with four outputs: a number and a vector. */
static vf evaluate_with_vector(const lr_formula *formula, v3 point, v3 *vector)
{
    float in[3][LANES], out[4][LANES];
    vstore(in[0], point.x);
    vstore(in[1], point.y);
    vstore(in[2], point.z);
    evaluate_formula(formula, (const float *[]){in[0], in[1], in[2]},
                     (float *[]){out[0], out[1], out[2], out[3]}, LANES);
    *vector = (v3){vload(out[1]), vload(out[2]), vload(out[3])};
    return vload(out[0]);
}

/* Whether the formula is negative at point + offset, and at point - offset. */
static void probe_sides(const lr_implicit *implicit, v3 point, v3 offset, vm negative[2])
{
    float in[3][2 * LANES], out[2 * LANES];
    for (int side = 0; side < 2; side++) {
        v3 probe = side ? v3_sub(point, offset) : v3_add(point, offset);
        vstore(in[0] + side * LANES, probe.x);
        vstore(in[1] + side * LANES, probe.y);
        vstore(in[2] + side * LANES, probe.z);
    }
    evaluate_formula(implicit->def.formula, (const float *[]){in[0], in[1], in[2]},
                     (float *[]){out}, 2 * LANES);
    negative[0] = vnegative(vload(out));
    negative[1] = vnegative(vload(out + LANES));
}

/* How far the point is beyond the box along each axis; negative within it. */
INLINE v3 beyond_box(const lr_implicit *implicit, v3 point)
{
    return v3_max(v3_sub(v3_of(implicit->def.min), point), v3_sub(point, v3_of(implicit->def.max)));
}

vm implicit_contains(const lr_implicit *implicit, v3 point)
{
    vm negative[2];
    probe_sides(implicit, point, v3_zero(), negative);
    return negative[0] & ~vpositive(v3_largest(beyond_box(implicit, point)));
}

INLINE vf as_number(vm mask)
{
    return vkeep(mask, vsplat(1));
}

INLINE vm is_usable(v3 normal)
{
    return vless(vsplat(0.5F), v3_dot(normal, normal));
}

/* The mean of the directions that lead out of the solid. It is rough, and the last resort. */
static v3 outward_by_probing(const lr_implicit *implicit, v3 point, vf radius)
{
    v3 sum = v3_zero();
    for (int i = 0; i < 13; i++) { /* half of a cell's neighbours; each probe covers the opposite */
        const int step[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        v3 direction = v3_normalize(v3_splat((float[]){step[0], step[1], step[2]}));
        vm negative[2];
        probe_sides(implicit, point, v3_scale(direction, radius), negative);
        sum = v3_add_scaled(sum, direction, as_number(negative[1]) - as_number(negative[0]));
    }
    return v3_normalize(sum);
}

/* For lanes in which the formula does not come near 0, and so must jump across it. Gives zero in
 * those that are not on a jump after all. */
static v3 normal_of_jump(const lr_implicit *implicit, vm lanes, v3 point, vf doubt, v3 gradient,
                         vf height)
{
    v3 across;
    vm negative[2];
    vm on_edge = vless(evaluate_with_vector(implicit->nearest_edge, point, &across), 2 * doubt);
    across = v3_normalize_any(across);
    probe_sides(implicit, point, v3_scale(across, 4 * doubt), negative);
    across = v3_keep(on_edge, v3_scale(across, as_number(negative[1]) - as_number(negative[0])));
    vm unknown = lanes & ~is_usable(across);
    if (!vany(unknown))
        return across;
    /* A steep formula may just be coarse in floats: its gradient is then still right. */
    probe_sides(implicit, point, v3_scale(gradient, 4 * doubt), negative);
    vm by_gradient = ~negative[0] & negative[1] & vless(vabs(height), 256 * doubt);
    if (vany(unknown & ~by_gradient))
        gradient =
            v3_select(by_gradient, gradient, outward_by_probing(implicit, point, 32 * doubt));
    return v3_select(unknown, gradient, across);
}

/* The formula's own rounding has no useful bound, so the offset is tried: it grows until it leads
 * to the right side both ways. In a crease, or a wall thinner than it, none does, and it stays. */
static vf safe_offset(const lr_implicit *implicit, vm lanes, v3 point, v3 normal, vf least)
{
    vf offset = least, tried = least;
    for (int attempt = 0; attempt < 4 && vany(lanes); attempt++, tried *= 4) {
        vm negative[2];
        probe_sides(implicit, point, v3_scale(normal, tried), negative);
        vm works = lanes & ~negative[0] & negative[1];
        offset = vselect(works, tried, offset);
        lanes &= ~works;
    }
    return 2 * offset;
}

/* Moves the chosen lanes onto the nearest face of the box, clear of its edges. */
static void put_on_face(const lr_implicit *implicit, vm lanes, vf margin, surface *found)
{
    v3 min = v3_of(implicit->def.min), max = v3_of(implicit->def.max);
    v3 beyond = beyond_box(implicit, found->point);
    v3 off_center = v3_sub(v3_sub(found->point, min), v3_sub(max, found->point));
    vf nearest = v3_largest(beyond);
    vm on_x = vless_equal(nearest, beyond.x), on_y = ~on_x & vless_equal(nearest, beyond.y);
    v3 normal = {vflip_sign(as_number(on_x), off_center.x),
                 vflip_sign(as_number(on_y), off_center.y),
                 vflip_sign(as_number(~on_x & ~on_y), off_center.z)};
    v3 inset = v3_scale(v3_sub(v3_grey(vsplat(1)), v3_abs(normal)), margin);
    v3 pushed = v3_add_scaled(found->point, normal, vabs(nearest) + margin);
    found->point = v3_select(lanes, v3_min(v3_max(pushed, v3_add(min, inset)), v3_sub(max, inset)),
                             found->point);
    found->normal = v3_select(lanes, normal, found->normal);
}

/* As on a sphere around the box's centre. */
static void map_texture(const lr_implicit *implicit, surface *found)
{
    lr_vec3 center = bounds_center((lr_bounds){implicit->def.min, implicit->def.max});
    v3 outward = v3_sub(found->point, v3_of(center)), normal = found->normal;
    map_around(v3_normalize(outward), found);
    v3 *tangents[2] = {&found->along_u, &found->along_v};
    for (int i = 0; i < 2; i++)
        *tangents[i] = v3_scale(v3_add_scaled(*tangents[i], normal, -v3_dot(*tangents[i], normal)),
                                v3_length(outward));
}

void implicit_surface(const lr_implicit *implicit, const surface_query *query, surface *found)
{
    const vray *ray = query->ray;
    v3 point = end_of(ray), gradient;
    vf value = evaluate_with_vector(implicit->gradient, point, &gradient);
    v3 normal = v3_normalize_any(gradient);
    vf height = value / v3_dot(gradient, normal);
    /* How far the point may be from the crossing that was found. */
    vf doubt = vfma(ray->tmax + v3_size(ray->origin), vsplat(8 * ROUNDING),
                    query->slack + 2 * implicit->precision);
    vm on_zero = vless(vabs(height), 2 * doubt) & is_usable(normal);
    vf depth = -v3_largest(beyond_box(implicit, point));
    vm on_face = vless(depth, doubt) & vnegative(value) & ~(on_zero & vless(-height, depth));
    vm on_jump = ~on_zero & ~on_face;
    if (vany(on_jump)) {
        v3 across = normal_of_jump(implicit, on_jump, point, doubt, normal, height);
        normal = v3_select(on_jump & is_usable(across), across, normal);
    }
    found->normal = v3_select(is_usable(normal), normal, v3_negate(ray->direction));
    found->point = v3_add_scaled(point, found->normal, vkeep(on_zero & ~on_face, -height));
    vf least = vselect(on_jump, doubt, vsplat(implicit->precision));
    found->error = safe_offset(implicit, ~on_face, found->point, found->normal, least);
    if (vany(on_face))
        put_on_face(implicit, on_face, 4 * (found->error + query->slack), found);
    if (query->textured)
        map_texture(implicit, found);
}

static void intersect_rays(const lr_geometry *geometry, lr_batch *batch, ray_row *rays,
                           const uint32_t *slots, size_t count)
{
    march_implicit(geometry->data, rays, slots, count, batch->context->cancel);
}

static void surface_of(const surface_query *query, surface *found)
{
    implicit_surface(query->geometry->data, query, found);
}

const shape_class implicit_shape = {
    .intersect_rays = intersect_rays, .surface = surface_of, .is_curved = true};
