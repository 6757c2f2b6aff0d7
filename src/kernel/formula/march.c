/* Finding where rays first cross an implicit surface, with no step size to choose.
 *
 * A ray skips the blocks that are known to be clear. Elsewhere it tries a step, and interval
 * arithmetic bounds the formula and its slope along that step. The step is taken if the bounds
 * prove that it holds no crossing, and halved if they do not, until one holds exactly one. That is
 * then narrowed down by regula falsi. Where the formula is a distance, it is the step itself (Hart,
 * 1996). */
#include "kernel/formula/march.h"

#include "formula/derive.h"
#include "kernel/formula/brackets.h"

/* Bounds never close in on a fractal, nor across a jump. So a short enough step is judged by its
 * ends alone. That length starts near the precision, doubles with each step that needs it, and
 * after PATIENCE rounds grows regardless, up to 1 / COARSEST of the box. */
enum { PATIENCE = 128, COARSEST = 1024 };

/* ---- Skipping clear blocks ---- */

/* Moves the live lanes on to the first cell that the surface may cross, or past their end. */
INLINE void skip_clear_blocks(const march *self, marcher *ray, vm live)
{
    const lr_implicit *implicit = self->implicit;
    const lr_vec3 size = vec3_sub(implicit->def.max, implicit->def.min);
    const int depth = implicit->clearance.depth;
    const float side = (float)(1 << depth);
    v3 scale = v3_of((lr_vec3){side / size.x, side / size.y, side / size.z});
    v3 first = v3_mul(v3_sub(ray->origin, v3_of(implicit->def.min)), scale);
    v3 pace = v3_mul(ray->direction, scale);
    const vf origin[3] = {first.x, first.y, first.z}, direction[3] = {pace.x, pace.y, pace.z};
    /* Walls are moved out a little, so that no ray is left standing on one. */
    v3 margin = v3_scale(scale, vsplat(4 * implicit->precision));
    const vf overlap[3] = {margin.x, margin.y, margin.z};
    vf inverse[3];
    UNROLLED for (int axis = 0; axis < 3; axis++) inverse[axis] = safe_inverse(direction[axis]);
    vf start = ray->from;
    for (;;) {
        vu cell[3];
        UNROLLED for (int axis = 0; axis < 3; axis++) cell[axis] =
            vtruncate(vleast(vgreatest(vsplat(0), vfma(direction[axis], ray->from, origin[axis])),
                             vsplat(side - 1)));
        vu index = cell[0] | cell[1] << depth | cell[2] << 2 * depth;
        vu word = (vu)vgather(implicit->clearance.cells, index >> 2);
        vu level = word >> 8 * (index & 3) & 255;
        live &= ~vis(level, 0) & vless(ray->from, ray->end);
        if (!vany(live))
            break;
        vu width = vsplat_u(1) << level >> 1;
        vf leave = ray->end;
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            vm rising = vpositive(inverse[axis]);
            vf wall = vto_float((cell[axis] & -width) + vselect_u(rising, width, vsplat_u(0)));
            wall += vselect(rising, overlap[axis], -overlap[axis]);
            leave = vmin(leave, (wall - origin[axis]) * inverse[axis]);
        }
        leave = vmin(vmax(leave, ray->from + implicit->precision), ray->end);
        ray->from = vselect(live, leave, ray->from);
    }
    vm moved = vless(start, ray->from);
    ray->height = vkeep(~moved, ray->height);
    ray->step = vselect(moved, vsplat(self->first_step), ray->step);
}

/* Keeps the rays that have further to go. One that ends inside the solid hits its end. */
INLINE void go_on(march *self, pack *to, packed *next, vm live)
{
    marcher *ray = &next->ray;
    skip_clear_blocks(self, ray, live);
    vm unfinished = vless(ray->from, ray->end);
    record_hits(self, live & ~unfinished & vnegative(ray->side), ray->index, ray->end);
    append_packed(to, live & unfinished, next);
}

INLINE void add_brackets(march *self, vm lanes, const marcher *ray, vf to, vf to_height)
{
    if (vany(lanes))
        append_packed(
            &self->brackets, lanes,
            &(packed){.bracket = {ray->origin, ray->direction, ray->from, to, ray->side,
                                  ray->height, to_height, vsplat(0), vsplat(0), ray->index}});
}

INLINE float shortest_step(const march *self, int round)
{
    int doublings = round < PATIENCE ? 0 : round < 4 * PATIENCE ? (round - PATIENCE) / 16 : 24;
    return fminf(2 * self->implicit->precision * (float)(1 << doublings), self->coarsest);
}

/* ---- Stepping by bounds ---- */

typedef struct {
    _Alignas(64) float low[3][COLUMN], high[3][COLUMN];
    _Alignas(64) float least[2][COLUMN], most[2][COLUMN]; /* the value, and its slope */
    _Alignas(64) uint32_t nan[2][COLUMN];
} step_bounds;

INLINE vf step_end(const marcher *ray)
{
    return vmin(ray->from + ray->step, ray->end);
}

static void bound_steps(march *self, size_t count, step_bounds *bounds)
{
    for (size_t i = 0; i < count; i += LANES) {
        packed next;
        load_packed(&self->by_bounds, i, &next);
        const marcher *ray = &next.ray;
        v3 first = v3_add_scaled(ray->origin, ray->direction, ray->from);
        v3 last = v3_add_scaled(ray->origin, ray->direction, step_end(ray));
        store_point(self->points, i, last);
        store_point(bounds->low, i, v3_min(first, last));
        store_point(bounds->high, i, v3_max(first, last));
    }
    evaluate_points(self, count);
    lr_intervals inputs[LR_SLOPE_INPUT_COUNT];
    for (int axis = 0; axis < 3; axis++) {
        float *rate =
            (float *)self->by_bounds.columns[offsetof(marcher, direction) / sizeof(vf) + axis];
        inputs[LR_INPUT_POINT + axis] = (lr_intervals){bounds->low[axis], bounds->high[axis], NULL};
        inputs[LR_RATE_OF(LR_INPUT_POINT) + axis] = (lr_intervals){rate, rate, NULL};
    }
    bound_formula(self->implicit->slope, inputs,
                  (lr_intervals[]){{bounds->least[0], bounds->most[0], bounds->nan[0]},
                                   {bounds->least[1], bounds->most[1], bounds->nan[1]}},
                  whole_vectors(count));
}

/* Whether a step whose ends are on one side stays there; and whether it can cross only once. */
INLINE vm proves_clear(const step_bounds *bounds, size_t i, const marcher *ray, vf length,
                       vf end_height, vm *monotonic)
{
    vu nan = vload_u(bounds->nan[0] + i);
    vm inside = vnegative(ray->side);
    vm by_value =
        (inside & vnegative(vload(bounds->most[0] + i)) & vis(nan, LR_NAN_NOWHERE)) |
        (~inside & (~vnegative(vload(bounds->least[0] + i)) | vis(nan, LR_NAN_EVERYWHERE)));
    vf low = vload(bounds->least[1] + i), high = vload(bounds->most[1] + i);
    vf fall = vselect(inside, high, -low), rise = vselect(inside, -low, high);
    vm has_slope = vis(nan | vload_u(bounds->nan[1] + i), LR_NAN_NOWHERE);
    *monotonic = has_slope & ~(vpositive(fall) & vpositive(rise));
    /* Even at its steepest, it cannot get down to 0 and back up in time. */
    vm by_slope = has_slope & vless(length, ray->height / fall + end_height / rise);
    return by_value | *monotonic | by_slope;
}

/* Moves on if the step was taken, and sets the next. A jump is closed in on by bisection. */
INLINE void choose_step(const march *self, marcher *ray, vm taken, vm proven, vm unbounded,
                        vf shortest)
{
    vf to = step_end(ray), step = vmin(ray->step, to - ray->from);
    vm first_forced = ~proven & vless_equal(ray->shortest, shortest);
    vf longer = vselect(first_forced & unbounded, vsplat(self->first_step / 8),
                        step * vselect(proven, vsplat(1.5F), vsplat(2)));
    vf adapted = vselect(proven, 0.5F * ray->shortest, vmin(2 * ray->step, vsplat(self->coarsest)));
    ray->shortest = vmax(vselect(taken, adapted, ray->shortest), shortest);
    ray->jump_by = vselect(unbounded, vkeep(~taken, to), ray->jump_by);
    ray->from = vselect(taken, to, ray->from);
    vf to_jump = ray->jump_by - ray->from;
    step = vselect(vpositive(to_jump), vmin(longer, 0.5F * to_jump), longer);
    ray->step = vmax(vselect(taken, step, 0.5F * (to - ray->from)), ray->shortest);
}

static void step_by_bounds(march *self)
{
    step_bounds bounds;
    for (int round = 0; self->by_bounds.count && !lr_cancelled(self->cancel); round++) {
        size_t count = reopen(&self->by_bounds);
        bound_steps(self, count, &bounds);
        vf shortest = vsplat(shortest_step(self, round));
        for (size_t i = 0; i < count; i += LANES) {
            packed next;
            load_packed(&self->by_bounds, i, &next);
            marcher *ray = &next.ray;
            vf to = step_end(ray), length = to - ray->from, value = vload(self->values + i);
            vm monotonic, crossed = has_crossed(ray->side, value), live = live_lanes(i, count);
            vm proven = proves_clear(&bounds, i, ray, length, ray->side * value, &monotonic);
            vm is_short = vless_equal(ray->step, vmax(ray->shortest, shortest));
            vm found = crossed & (monotonic | is_short), taken = ~crossed & (proven | is_short);
            add_brackets(self, live & found, ray, to, ray->side * value);
            vm unbounded = vless(vload(bounds.least[1] + i), vsplat(-1e20F));
            choose_step(self, ray, taken, proven, unbounded, shortest);
            ray->height = vselect(taken, vgreatest(vsplat(0), ray->side * value), ray->height);
            go_on(self, &self->by_bounds, &next, live & ~found);
        }
    }
}

/* ---- Stepping by distance, for rays outside ---- */

/* Each step goes a little further than is safe, or it would never cross. */
INLINE vf distance_step_end(const marcher *ray)
{
    return vmin(ray->from + ray->height + ray->shortest, ray->end);
}

/* Near a fractal the estimate shrinks without end, so after a long run of small steps the overshoot
 * grows. */
INLINE void count_small_steps(const march *self, marcher *ray)
{
    enum { SMALL_STEPS = 32 };
    ray->small_steps = vkeep(vless(ray->height, vsplat(4 * self->coarsest)), ray->small_steps + 1);
    ray->shortest =
        vselect(vless(ray->small_steps, vsplat(SMALL_STEPS)), vsplat(shortest_step(self, 0)),
                vmin(1.2F * ray->shortest, vsplat(self->coarsest)));
}

static void step_by_distance(march *self)
{
    while (self->by_distance.count && !lr_cancelled(self->cancel)) {
        size_t count = reopen(&self->by_distance);
        packed next;
        marcher *ray = &next.ray;
        for (size_t i = 0; i < count; i += LANES) {
            load_packed(&self->by_distance, i, &next);
            store_point(self->points, i,
                        v3_add_scaled(ray->origin, ray->direction, distance_step_end(ray)));
        }
        evaluate_points(self, count);
        for (size_t i = 0; i < count; i += LANES) {
            load_packed(&self->by_distance, i, &next);
            vf to = distance_step_end(ray), value = vload(self->values + i);
            vm live = live_lanes(i, count), crossed = vnegative(value);
            add_brackets(self, live & crossed, ray, to, value);
            ray->from = to;
            ray->height = vgreatest(vsplat(0), value);
            count_small_steps(self, ray);
            go_on(self, &self->by_distance, &next, live & ~crossed);
        }
    }
}

/* ---- Starting and finishing ---- */

/* Lists the rays that pass through the box in `by_bounds`, with their first points. */
static void enter_box(march *self, const ray_row *rays, const uint32_t *slots, size_t count)
{
    const lr_bounds *box = &self->implicit->bulk.bounds;
    for (size_t i = 0; i < count; i += LANES) {
        vray ray = load_rays(rays, slots + i);
        v3 inverse = {safe_inverse(ray.direction.x), safe_inverse(ray.direction.y),
                      safe_inverse(ray.direction.z)};
        v3 low = v3_mul(v3_sub(v3_of(box->min), ray.origin), inverse);
        v3 high = v3_mul(v3_sub(v3_of(box->max), ray.origin), inverse);
        vf enter = vmax(v3_largest(v3_min(low, high)), vsplat(0));
        vf leave = -v3_largest(v3_negate(v3_max(low, high)));
        /* Ending just past tmax keeps a ray that ends inside the solid from hitting its own end. */
        vf end = vmin(leave, vfma(ray.tmax, vsplat(1.0001F), vsplat(self->implicit->precision)));
        vstore(self->entries + i, enter);
        vstore(self->hits + i, vsplat(FAR));
        packed next = {.ray = {.origin = v3_add_scaled(ray.origin, ray.direction, enter),
                               .direction = ray.direction,
                               .step = vsplat(self->first_step),
                               .end = end - enter,
                               .shortest = vsplat(shortest_step(self, 0)),
                               .side = enter, /* until choose_sides */
                               .index = (vf)(vlane_numbers() + (uint32_t)i)}};
        append_packed(&self->by_bounds, live_lanes(i, count) & vless(enter, end), &next);
    }
}

/* A ray that enters the box where the formula is negative hits the box's face. */
static void choose_sides(march *self)
{
    size_t count = reopen(&self->by_bounds);
    const float *origins = (const float *)self->by_bounds.columns;
    evaluate_formula(self->implicit->def.formula,
                     (const float *[]){origins, origins + COLUMN, origins + 2 * COLUMN},
                     (float *[]){self->values}, whole_vectors(count));
    for (size_t i = 0; i < count; i += LANES) {
        packed next;
        load_packed(&self->by_bounds, i, &next);
        marcher *ray = &next.ray;
        vf value = vload(self->values + i);
        vm inside = vnegative(value), on_face = inside & vpositive(ray->side);
        vm live = live_lanes(i, count);
        record_hits(self, live & on_face, ray->index, vsplat(0));
        ray->side = vselect(inside, vsplat(-1), vsplat(1));
        ray->height = vgreatest(vsplat(0), ray->side * value);
        live &= ~on_face;
        if (self->implicit->def.distance) {
            go_on(self, &self->by_distance, &(packed){.ray = *ray}, live & ~inside);
            live &= inside;
        }
        go_on(self, &self->by_bounds, &next, live);
    }
}

static void store_nearer_hits(const march *self, ray_row *rays, const uint32_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ray_row *ray = &rays[slots[i]];
        float distance = self->entries[i] + self->hits[i];
        if (self->hits[i] < FAR && distance < ray->tmax) {
            ray->tmax = distance;
            ray->hit = 0;
        }
    }
}

void march_implicit(const lr_implicit *implicit, ray_row *rays, const uint32_t *slots, size_t count,
                    const atomic_bool *cancel)
{
    if (bounds_is_empty(implicit->bulk.bounds))
        return;
    march self;
    float size = (float)vec3_max_abs(vec3_sub(implicit->def.max, implicit->def.min));
    self.implicit = implicit;
    self.cancel = cancel;
    self.first_step = 1.5F * size / (float)(1 << implicit->clearance.depth);
    self.coarsest = fmaxf(size / COARSEST, 2 * implicit->precision);
    for (size_t done = 0; done < count; done += CHUNK) {
        size_t some = count - done < CHUNK ? count - done : CHUNK;
        self.by_bounds.count = self.by_distance.count = self.brackets.count = 0;
        enter_box(&self, rays, slots + done, some);
        choose_sides(&self);
        step_by_distance(&self);
        step_by_bounds(&self);
        narrow_brackets(&self);
        store_nearer_hits(&self, rays, slots + done, some);
    }
}
