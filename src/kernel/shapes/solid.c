/* Unions, intersections and differences, along rays.
 *
 * A probe asks the tree whether a point of the ray is in the solid, and how far that is sure to
 * hold. The ray goes on from just past there, until the answer changes. So no lists of crossings
 * are kept, and faces that coincide leave neither a skin nor a crack. */
#include "base/threads.h"
#include "kernel/shapes/crossing.h"
#include "kernel/shapes/implicit.h"
#include "kernel/shapes/surface.h"
#include "kernel/track.h"
#include "world/solid_program.h"

/* A ray meets an exact part four times at most; this ends the search in a fractal. */
enum { SPARE_PROBES = 4096 };

typedef struct {
    const lr_solid_program *program;
    vray ray; /* from the point that is probed; nothing past its tmax matters */
    vf time, tolerance;
    bool needs_distance; /* otherwise the answer's `inside` is enough */
    const atomic_bool *cancel;
} probe;

typedef struct {
    vm inside;
    vf distance; /* for which `inside` is sure to hold */
    vu part;     /* whose face is there */
} answer;

INLINE vmatrix position_of(const lr_solid_part *part, vf time)
{
    if (!part->segments)
        return splat_matrix(part->positions);
    vmoment now = moment_in(vsplat_u(part->segments), time);
    vmatrix early = load_matrices(part->positions, STRIDE_OF(lr_matrix), now.index);
    vmatrix late = load_matrices(part->positions, STRIDE_OF(lr_matrix), now.index + 1);
    return blend_matrices(&early, &late, now.part);
}

/* ---- Probing ---- */

static crossing cross_implicit(const probe *self, const lr_implicit *implicit, vray ray, vm lanes)
{
    /* Steps over the crossing that was just found, which is only known to the precision. */
    vf nudge = vsplat(2 * implicit->precision);
    ray.origin = v3_add_scaled(ray.origin, ray.direction, nudge);
    crossing next = {implicit_contains(implicit, ray.origin), vsplat(FAR)};
    if (!self->needs_distance)
        return next;
    _Alignas(64) ray_row rows[LANES];
    _Alignas(64) uint32_t slots[2 * LANES];
    indices all = spill(vlane_numbers());
    ray.hit = vsplat_u(MISS);
    store_rays(rows, all.at, ray);
    size_t count = vcompress(slots, lanes, vlane_numbers());
    pad_slots(slots, count);
    march_implicit(implicit, rows, slots, count, self->cancel);
    ray = load_rays(rows, all.at);
    next.distance = vselect(vis(ray.hit, MISS), next.distance, ray.tmax + nudge);
    return next;
}

INLINE crossing cross_unit_shape(const probe *self, const lr_geometry *shape, const vray *ray,
                                 vm lanes)
{
    v3 o = ray->origin, d = ray->direction;
    if (shape->kind == LR_GEOMETRY_SPHERES)
        return crossing_of(ball_span(v3_negate(o), d, vsplat(1)));
    if (shape->kind == LR_GEOMETRY_BOXES)
        return crossing_of(box_span(o, d, shape->rows, shape->rows + 3));
    if (shape->kind == LR_GEOMETRY_CYLINDER)
        return cross_cone(ray, 1, 1);
    if (shape->kind == LR_GEOMETRY_CONE)
        return cross_cone(ray, shape->parameters[0], shape->parameters[1]);
    if (shape->kind == LR_GEOMETRY_TORUS)
        return cross_torus(ray, shape->parameters[0]);
    if (shape->kind == LR_GEOMETRY_IMPLICIT)
        return cross_implicit(self, shape->data, *ray, lanes);
    vm inside = vnegative(o.y), approaches = vpositive(vselect(inside, d.y, -d.y));
    return (crossing){inside, vselect(approaches, -o.y * safe_inverse(d.y), vsplat(FAR))};
}

static answer ask_part(const probe *self, uint32_t number, vm lanes)
{
    const lr_solid_part *part = &self->program->parts[number];
    vmatrix inverse_t = splat_matrix(&part->inverse_t);
    if (part->segments) {
        vmatrix now = position_of(part, self->time);
        inverse_t = inverse_transpose(&now);
    }
    vf stretch;
    vray local = ray_within(&self->ray, &inverse_t, &stretch);
    crossing next = cross_unit_shape(self, &part->shape, &local, lanes);
    vf distance = vselect(vless(next.distance, vsplat(FAR)), next.distance / stretch, vsplat(FAR));
    return (answer){next.inside, distance, vsplat_u(number)};
}

static answer ask(const probe *self, uint32_t index, vm lanes);

/* One operand decides: one that the point is outside of for an intersection, and inside of for a
 * union. While there is none, the answer holds until any operand changes. */
static answer ask_operands(const probe *self, uint32_t index, vm lanes)
{
    const lr_solid_step *steps = self->program->steps, *step = &steps[index];
    answer found = {vno_lanes(), vsplat(FAR), vsplat_u(0)};
    vm open = lanes;
    for (uint32_t i = index + 1; i < step->end && vany(open); i = steps[i].end) {
        answer own = ask(self, i, open);
        vm decides = open & (step->is_union ? own.inside : ~own.inside);
        /* Where faces coincide, the earlier part's shows. */
        vm is_earlier = vless_i((vi)own.part, (vi)found.part);
        vf bias = vselect(is_earlier, self->tolerance, -self->tolerance) * 0.5F;
        vm taken = decides | (open & vless(own.distance, found.distance + bias));
        found.distance = vselect(taken, own.distance, found.distance);
        found.part = vselect_u(taken, own.part, found.part);
        open &= ~decides;
    }
    found.inside = step->is_union ? ~open : open;
    return found;
}

/* Only the given lanes' answers mean anything. */
static answer ask(const probe *self, uint32_t index, vm lanes)
{
    const lr_solid_step *step = &self->program->steps[index];
    answer found = {vno_lanes(), vsplat(FAR), vsplat_u(0)};
    if (step->has_box) {
        span box = box_span(self->ray.origin, self->ray.direction, step->min, step->max);
        lanes &= vless_equal(vmax(box.enter, vsplat(0)), vmin(box.leave, self->ray.tmax));
    }
    if (vany(lanes)) {
        found = step->part == LR_NO_INDEX ? ask_operands(self, index, lanes)
                                          : ask_part(self, step->part, lanes);
        found.inside &= lanes;
        found.distance = vselect(lanes, found.distance, vsplat(FAR));
    }
    if (step->is_negated)
        found.inside = ~found.inside;
    return found;
}

/* ---- Intersection ---- */

static void intersect(probe *self, size_t max_probes, vray *ray)
{
    const lr_solid_program *program = self->program;
    v3 origin = v3_sub(ray->origin, v3_splat(program->center)), direction = ray->direction;
    vf start = vsplat(0);
    vm lanes = vall_lanes();
    /* Starting at the box keeps rounding in proportion to the solid, however far the ray came. */
    if (program->steps->has_box) {
        span box = box_span(origin, direction, program->steps->min, program->steps->max);
        start = vmax(box.enter * (1 - 16 * ROUNDING), start);
        lanes = vless_equal(start, vmin(box.leave, ray->tmax));
        origin = v3_add_scaled(origin, direction, vkeep(lanes, start));
    }
    vf least = vfma(v3_size(origin), vsplat(8 * ROUNDING), vsplat(program->tolerance + 1e-30F));
    vf limit = ray->tmax - start, at = vsplat(0);
    self->ray = (vray){origin, direction, limit, ray->hit};
    self->tolerance = least;
    self->needs_distance = true;
    answer last = ask(self, 0, lanes);
    for (size_t i = 0; i < max_probes && !lr_cancelled(self->cancel); i++) {
        vf face = at + vmax(last.distance, vsplat(0));
        lanes &= vless(face, limit) & vless(last.distance, vsplat(FAR));
        if (!vany(lanes))
            return;
        self->tolerance = vfma(vkeep(lanes, face), vsplat(64 * ROUNDING), least);
        at = vkeep(lanes, face + self->tolerance);
        self->ray.origin = v3_add_scaled(origin, direction, at);
        self->ray.tmax = vmax(limit - at, vsplat(0));
        self->needs_distance = !program->has_implicit;
        answer next = ask(self, 0, lanes);
        vm hits = lanes & (next.inside ^ last.inside);
        ray->tmax = vselect(hits, vmax(start + face, vsplat(1e-30F)), ray->tmax);
        ray->hit = vselect_u(hits, last.part, ray->hit);
        lanes &= ~hits;
        /* Marching is dear, so it waits until a ray is known to go on. */
        if (!self->needs_distance && vany(lanes)) {
            self->needs_distance = true;
            next = ask(self, 0, lanes);
        }
        last = next;
    }
}

static void intersect_rays(const lr_geometry *geometry, lr_batch *batch, ray_row *rays,
                           const uint32_t *slots, size_t count)
{
    probe self = {.program = geometry->data, .cancel = batch->context->cancel};
    for (size_t i = 0; i < count; i += LANES) {
        vray ray = load_rays(rays, slots + i);
        self.time = load_times(batch, slots + i);
        intersect(&self, 4 * geometry->count + SPARE_PROBES, &ray);
        store_hits(rays, slots + i, ray);
    }
}

/* ---- The surface ---- */

static void part_surface(const lr_solid_part *part, const surface_query *query, vray ray,
                         surface *found)
{
    vmatrix position = position_of(part, query->time);
    /* A box takes a hit to be the ray's first on it. From its centre, this one is. */
    if (part->shape.kind == LR_GEOMETRY_BOXES) {
        v3 center = matrix_point(&position, v3_grey(vsplat(0.5F)));
        v3 gap = v3_sub(end_of(&ray), center);
        ray = (vray){center, v3_normalize(gap), v3_length(gap), ray.hit};
    }
    placed_surface(&part->shape, &position, &ray, query->time, query->textured, found);
    if (part->is_cavity)
        found->normal = v3_negate(found->normal);
}

static void solid_surface(const surface_query *query, surface *found)
{
    const lr_solid_program *program = query->geometry->data;
    v3 center = v3_splat(program->center);
    vray ray = *query->ray;
    ray.origin = v3_sub(ray.origin, center);
    surface own = {0}, all = {0};
    for (vm left = vall_lanes(); vany(left);) {
        uint32_t number = found->primitive[__builtin_ctz(vbits(left))];
        vm lanes = vis(found->primitive, number);
        left &= ~lanes;
        part_surface(&program->parts[number], query, ray, &own);
        all.point = v3_select(lanes, own.point, all.point);
        all.normal = v3_select(lanes, own.normal, all.normal);
        all.error = vselect(lanes, own.error, all.error);
        if (!query->textured)
            continue;
        all.uv = (vpair){vselect(lanes, own.uv.u, all.uv.u), vselect(lanes, own.uv.v, all.uv.v)};
        all.along_u = v3_select(lanes, own.along_u, all.along_u);
        all.along_v = v3_select(lanes, own.along_v, all.along_v);
    }
    found->point = v3_add(all.point, center);
    found->normal = all.normal;
    found->error = vfma(v3_size(found->point), vsplat(4 * ROUNDING), all.error + program->error);
    found->uv = all.uv;
    found->along_u = all.along_u;
    found->along_v = all.along_v;
}

const shape_class solid_shape = {
    .intersect_rays = intersect_rays, .surface = solid_surface, .is_curved = true};
