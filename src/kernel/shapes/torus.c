/* The tube round the circle of radius 1 in y = 0. Its parameter is the tube's radius.
 *
 * Along a ray its equation is a quartic, whose closed-form roots are useless in floats. Instead the
 * quartic's turning points cut the ray into pieces with one root at most, and Newton's method finds
 * the first. The quartic is evaluated as two factors, which stay precise for a thin tube. */
#include "kernel/shapes/crossing.h"
#include "kernel/shapes/sphere.h"

enum { MAX_STEPS = 32 };

/* A ray from its point nearest the centre. The quartic's slope is then 4 (t^3 + p t + q). */
typedef struct {
    v3 origin, direction;
    vf p, q;
    float tube;
} quartic;

/* Negative inside the tube. */
INLINE vf value_at_point(v3 point, float tube)
{
    vf ring = vsqrt(vfma(point.x, point.x, point.z * point.z));
    vf near = vfma(ring - 1, ring - 1, (point.y - tube) * (point.y + tube));
    return near * (near + 4 * ring);
}

INLINE vf value_at(const quartic *self, vf t)
{
    return value_at_point(v3_add_scaled(self->origin, self->direction, t), self->tube);
}

INLINE vf cubic_at(vf p, vf q, vf t)
{
    return vfma(vfma(t, t, p), t, q);
}

/* The root of t^3 + p t + q beyond `bend`, in the lanes that have one. The cubic is convex there,
 * so Newton's method comes down to it from above. */
INLINE vf last_turn(vf p, vf q, vf bend, vm lanes)
{
    vf depth = -cubic_at(p, q, bend);
    vf t = bend + vmin(vsplat(2), vmin(vsafe_sqrt(depth / (3 * bend + 1e-12F)),
                                       vabs(depth) / (vmax(p, vsplat(0)) + 1e-12F)));
    for (int i = 0; i < MAX_STEPS && vany(lanes); i++) {
        vf step = cubic_at(p, q, t) / vmax(vfma(3 * t, t, p), vsplat(1e-12F));
        t = vselect(lanes, vmax(t - step, bend), t);
        lanes &= vless(vsplat(1e-5F), step);
    }
    return t;
}

/* The one root between `from`, on the side that `inside` gives, and `to`. */
INLINE vf find_root(const quartic *self, vm lanes, vm inside, vf from, vf to)
{
    /* The parabola through the end that is in the tube gives the first guess. */
    vf deep = vselect(inside, from, to), depth = -value_at(self, deep);
    vf curvature = vmax(2 * vfma(3 * deep, deep, self->p), vsplat(1e-3F));
    vf reach = vmin(vsafe_sqrt(depth / curvature), 0.9F * (to - from));
    vf t = vselect(inside, from + reach, to - reach);
    for (int i = 0; i < MAX_STEPS && vany(lanes); i++) {
        vf value = value_at(self, t);
        vm crossed = vnegative(value) ^ inside;
        from = vselect(crossed, from, t);
        to = vselect(crossed, t, to);
        vf next = t - value / (4 * cubic_at(self->p, self->q, t));
        next = vselect(vless_equal(from, next) & vless_equal(next, to), next, 0.5F * (from + to));
        vm moved = vless(vsplat(8 * ROUNDING), vabs(next - t));
        t = vselect(lanes, next, t);
        lanes &= moved;
    }
    return t;
}

crossing cross_torus(const vray *ray, float tube)
{
    v3 d = ray->direction;
    vf start = v3_dot(ray->origin, d);
    v3 o = v3_add_scaled(ray->origin, d, -start);
    /* From far away, rounding leaves that point short of the nearest. */
    vf rest = v3_dot(o, d);
    o = v3_add_scaled(o, d, -rest);
    start += rest;
    const float outer = 1.001F + tube, height = 1.001F * tube;
    span near =
        overlap(ball_span(v3_negate(o), d, vsplat(outer)), slab_span(o.y, d.y, -height, height));
    vm lanes = vless(vmax(near.enter, start), near.leave);
    if (!vany(lanes))
        return (crossing){vno_lanes(), vsplat(FAR)};

    quartic self = {o, d, v3_dot(o, o) + (1 - tube * tube) - 2 * vfma(d.x, d.x, d.z * d.z),
                    -2 * vfma(o.x, d.x, o.z * d.z), tube};
    vf bend = vsafe_sqrt(self.p * (-1.F / 3));
    vm has_last = ~vpositive(cubic_at(self.p, self.q, bend));
    vm has_first = vnegative(cubic_at(self.p, -self.q, bend)) | ~has_last;
    vf last = last_turn(self.p, self.q, bend, lanes & has_last);
    vf first = -last_turn(self.p, -self.q, bend, lanes & has_first);
    first = vselect(has_first, first, last);
    last = vselect(has_last, last, first);
    const vf ends[4] = {first, vselect(has_first & has_last, -(first + last), last), last,
                        vsplat(outer)};

    vm inside = lanes & vnegative(value_at_point(ray->origin, tube)), found = vno_lanes();
    vf from = vmax(start, vsplat(-outer)), to = from;
    UNROLLED for (int i = 0; i < 4; i++)
    {
        vm ahead = lanes & ~found & vless(from, ends[i]);
        vm crossed = ahead & (vnegative(value_at(&self, ends[i])) ^ inside);
        to = vselect(crossed, ends[i], to);
        from = vselect(ahead & ~crossed, ends[i], from);
        found |= crossed;
    }
    if (!vany(found))
        return (crossing){inside, vsplat(FAR)};
    return (crossing){
        inside, vselect(found, find_root(&self, found, inside, from, to) - start, vsplat(FAR))};
}

static vf torus_distance(const lr_geometry *geometry, const vray *ray)
{
    return distance_of(cross_torus(ray, geometry->parameters[0]));
}

static void torus_surface(const surface_query *query, surface *found)
{
    const float tube = query->geometry->parameters[0];
    v3 p = end_of(query->ray), outward = v3_normalize((v3){p.x, vsplat(0), p.z});
    found->normal = v3_normalize(v3_sub(p, outward));
    found->point = v3_add_scaled(outward, found->normal, vsplat(tube));
    found->error = vsplat(24 * ROUNDING);
    if (!query->textured)
        return;
    vf cosine = v3_dot(found->normal, outward), sine = found->normal.y;
    map_around(outward, found);
    found->uv.v = vatan2(sine, cosine) + 0.5F;
    found->along_u = v3_scale(found->along_u, 1 + tube * cosine);
    found->along_v =
        v3_scale((v3){-sine * outward.x, cosine, -sine * outward.z}, vsplat(2 * PI * tube));
}

const shape_class torus_shape = {
    .distance = torus_distance, .surface = torus_surface, .is_curved = true};
