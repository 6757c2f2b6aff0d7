#include "kernel/shading/tracking.h"

#include "kernel/formula/interpreter.h"
#include "kernel/shading/own_space.h"

/* The rays in flight. As some finish, others take their places, so that the formula always runs on
 * many points. */
enum { POOL_SIZE = 512, POOL_ROOM = POOL_SIZE + LANES };
/* A ray that has not collided after this many cells lets the others in its vector go on. */
enum { CELLS_A_TURN = 6 };

/* Denser fog counts as this many collisions a cell. Near a pole a formula has no bound at all. */
#define MOST_COLLISIONS 32
/* A dimmer shadow ray plays Russian roulette. */
#define FAINT 0.3F

/* Rays are measured in cells, but distances along them stay those of the world. */
typedef enum {
    ORIGIN,                 /* three fields: where the ray enters the grid */
    DIRECTION = ORIGIN + 3, /* three fields */
    START = DIRECTION + 3,  /* from the ray's own origin to there */
    DISTANCE,               /* from there */
    END,
    TRANSMITTANCE, /* of a shadow ray; for a path, the number that decides its next collision */
    RANDOM,
    SLOT,
    FOG,
    FIELD_COUNT
} field;

typedef struct {
    const lr_batch *batch;
    ray_bank *bank;
    const lr_majorant_grid *grid;
    bool for_shadows;
    size_t count;
    _Alignas(64) uint32_t rays[FIELD_COUNT][POOL_ROOM];
    float majorants[POOL_ROOM]; /* 0 where a ray has not collided in this turn */
    float densities[POOL_ROOM];
    /* The collisions, side by side. */
    size_t collisions;
    uint32_t points[3][POOL_ROOM], colliders[POOL_ROOM];
} pool;

INLINE vf load_field(const pool *self, field which, size_t first)
{
    return vload(self->rays[which] + first);
}

INLINE v3 load_vector(const pool *self, field which, size_t first)
{
    return (v3){load_field(self, which, first), load_field(self, which + 1, first),
                load_field(self, which + 2, first)};
}

INLINE vf next_random(vu *state)
{
    *state += 0x9e3779b9U;
    vu bits = remix(*state);
    return fraction_of((bits ^ bits >> 15) * 0x846ca68bU);
}

INLINE v3 inverse_of(v3 a)
{
    return (v3){safe_inverse(a.x), safe_inverse(a.y), safe_inverse(a.z)};
}

INLINE v3 size_of(const lr_majorant_grid *grid)
{
    return v3_splat((float[]){(float)grid->size[0], (float)grid->size[1], (float)grid->size[2]});
}

/* By axis: `ahead` where a ray runs toward the positive side, and else `behind`. */
INLINE v3 by_heading(v3 inverse, v3 ahead, v3 behind)
{
    return (v3){vselect(vpositive(inverse.x), ahead.x, behind.x),
                vselect(vpositive(inverse.y), ahead.y, behind.y),
                vselect(vpositive(inverse.z), ahead.z, behind.z)};
}

INLINE vf distance_to_first(v3 planes, v3 origin, v3 inverse)
{
    v3 distances = v3_mul(v3_sub(planes, origin), inverse);
    return vmin(distances.x, vmin(distances.y, distances.z));
}

/* One number decides all of a path's collisions, so evenly spread numbers give evenly spread
 * depths. A ray that starts outside its fog takes the second of the bounce's pair. */
INLINE vf first_chance(const lr_batch *batch, sampler from, uint32_t depth, vu *random)
{
    uint32_t crossings = batch->stage % MAX_CROSSINGS;
    if (depth || crossings > 1)
        return next_random(random);
    vpair drawn = draw_from(batch->context->points, from, batch->stage - crossings, FOR_TRACKING);
    return crossings ? drawn.v : drawn.u;
}

static void admit(pool *self, const uint32_t *slots, vu fog, vm live, uint32_t depth)
{
    const lr_batch *batch = self->batch;
    vray ray = load_rays(self->bank->rays, slots);
    vmatrix space = own_space_of(batch, slots, fog);
    v3 per_cell = inverse_of(v3_splat(self->grid->cell)), size = size_of(self->grid);
    v3 origin =
        v3_mul(v3_sub(own_point(&space, ray.origin), v3_splat(self->grid->corner)), per_cell);
    v3 direction = v3_mul(matrix_dots(&space, ray.direction), per_cell);
    v3 inverse = inverse_of(direction), entry = by_heading(inverse, v3_zero(), size);
    vf start = vmax(v3_largest(v3_mul(v3_sub(entry, origin), inverse)), vsplat(0));
    origin = v3_min(v3_max(v3_add_scaled(origin, direction, start), v3_zero()), size);

    LOAD_RECORD(before, tracked_row, self->bank->tracked, slots);
    vf end = vmin(vmin(ray.tmax, NUMBER(before, distance)) - start,
                  distance_to_first(by_heading(inverse, size, v3_zero()), origin, inverse));
    live &= vpositive(end) & vless(v3_dot(direction, direction), vsplat(1e30F));

    sampler from = load_paths(batch, slots).random;
    uint32_t use = (batch->stage * LR_MEDIA_DEPTH + depth) * 2 + self->for_shadows;
    vu random = remix(remix(remix(from.seed + from.row * 0x9e3779b9U) + use) ^ (vu)ray.direction.x);
    vf fields[FIELD_COUNT] = {[START] = start,
                              [END] = end,
                              [TRANSMITTANCE] = self->for_shadows
                                                    ? NUMBER(before, transmittance)
                                                    : first_chance(batch, from, depth, &random),

                              [SLOT] = vload(slots),
                              [FOG] = (vf)fog};
    fields[RANDOM] = (vf)random;
    v3_to(fields + ORIGIN, origin);
    v3_to(fields + DIRECTION, direction);
    size_t added = 0;
    for (int i = 0; i < FIELD_COUNT; i++)
        added = vcompress(self->rays[i] + self->count, live, (vu)fields[i]);
    self->count += added;
}

/* Moves a vector of rays on to their next collisions, and lists those. */
static void advance(pool *self, size_t first)
{
    const lr_majorant_grid *grid = self->grid;
    v3 origin = load_vector(self, ORIGIN, first), direction = load_vector(self, DIRECTION, first);
    v3 inverse = inverse_of(direction), size = size_of(grid);
    v3 one = v3_grey(vsplat(1)), last = v3_sub(size, one);
    v3 heading = by_heading(inverse, one, v3_negate(one)), far_side = v3_max(heading, v3_zero());
    /* A ray on a wall is in the cell that it is about to cross. */
    v3 nudged = v3_add_scaled(origin, heading, vsplat(0.5F * LR_CELL_OVERLAP));
    vf distance = load_field(self, DISTANCE, first), end = load_field(self, END, first);
    vu random = (vu)load_field(self, RANDOM, first);
    vf depth = -vlog(1 - next_random(&random)), majorant = vsplat(0);
    vf ceiling = MOST_COLLISIONS * v3_size(direction);
    vm moving = vfirst_lanes(self->count - first);
    for (int step = 0; step < CELLS_A_TURN && vany(moving); step++) {
        v3 at = v3_min(v3_max(v3_add_scaled(nudged, direction, distance), v3_zero()), last);
        v3 cell = {vto_float(vtruncate(at.x)), vto_float(vtruncate(at.y)),
                   vto_float(vtruncate(at.z))};
        vf index = vfma(vfma(cell.z, size.y, cell.y), size.x, cell.x);
        vf bound = vgather(grid->bounds, vtruncate(vkeep(moving, index)));
        v3 walls = v3_add_scaled(v3_add(cell, far_side), heading, vmax(-bound, vsplat(0)));
        vf exit = vmin(distance_to_first(walls, origin, inverse), end);
        bound = vmin(vmax(bound, vsplat(0)), ceiling);
        vf crossed = bound * (exit - distance);
        vm collides = moving & vless(depth, crossed);
        majorant = vselect(collides, bound, majorant);
        moving &= ~collides;
        depth -= vkeep(moving, crossed);
        distance = vselect(moving, exit, distance);
        moving &= vless(distance, end);
    }
    vm collided = vpositive(majorant);
    distance += vkeep(collided, depth / majorant);
    vstore(self->rays[DISTANCE] + first, distance);
    vstore_u(self->rays[RANDOM] + first, random);
    vstore(self->majorants + first, majorant);

    vf point[3];
    v3_to(point, v3_add_scaled(origin, direction, distance));
    for (int axis = 0; axis < 3; axis++)
        vcompress(self->points[axis] + self->collisions, collided,
                  (vu)(point[axis] * grid->cell[axis] + grid->corner[axis]));
    self->collisions +=
        vcompress(self->colliders + self->collisions, collided, vlane_numbers() + (uint32_t)first);
}

static void look_up_densities(pool *self)
{
    float *points[3] = {(float *)self->points[0], (float *)self->points[1],
                        (float *)self->points[2]};
    for (int axis = 0; axis < 3; axis++)
        pad_slots(self->points[axis], self->collisions);
    evaluate_formula(self->grid->density, (const float *const *)points, points,
                     (self->collisions + LANES - 1) / LANES * LANES);
    for (size_t i = 0; i < self->collisions; i++)
        memcpy(&self->densities[self->colliders[i]], &self->points[0][i], sizeof(float));
}

/* Decides a vector's collisions, and gives the rays that go on. */
static vm collide(pool *self, size_t first)
{
    vf majorant = vload(self->majorants + first), density = vload(self->densities + first);
    vf share = vkeep(vpositive(majorant) & vpositive(density), vmin(density / majorant, vsplat(1)));
    vu random = (vu)load_field(self, RANDOM, first), slots = (vu)load_field(self, SLOT, first);
    vf chance = next_random(&random), distance = load_field(self, DISTANCE, first);
    vstore_u(self->rays[RANDOM] + first, random);
    vm live = vfirst_lanes(self->count - first),
       inside = vless(distance, load_field(self, END, first));
    if (self->for_shadows) {
        vf left = load_field(self, TRANSMITTANCE, first) * (1 - share);
        left = vkeep(vless(chance * FAINT, left), vmax(left, vsplat(FAINT)));
        vstore(self->rays[TRANSMITTANCE] + first, left);
        vm goes_on = inside & vpositive(left);
        for (unsigned done = vbits(live & ~goes_on); done; done &= done - 1)
            self->bank->tracked[slots[__builtin_ctz(done)]].transmittance =
                left[__builtin_ctz(done)];
        return live & goes_on;
    }
    /* Fresh digits make up for those that the rescaling uses up. */
    chance = vfma(chance, vsplat(0x1p-24F), load_field(self, TRANSMITTANCE, first));
    vm scatters = live & vless(vmin(chance, vsplat(1 - 0x1p-24F)), share);
    vstore(self->rays[TRANSMITTANCE] + first, (chance - share) / (1 - share));
    distance += load_field(self, START, first);
    for (unsigned done = vbits(scatters); done; done &= done - 1) {
        int lane = __builtin_ctz(done);
        tracked_row *row = &self->bank->tracked[slots[lane]];
        row->distance = distance[lane];
        row->transmittance = 0;
        row->fog = self->rays[FOG][first + (size_t)lane];
    }
    return live & inside & ~scatters;
}

static void take_turn(pool *self)
{
    self->collisions = 0;
    for (size_t first = 0; first < self->count; first += LANES)
        advance(self, first);
    if (self->collisions)
        look_up_densities(self);
    size_t kept = 0;
    for (size_t first = 0; first < self->count; first += LANES) {
        vm goes_on = collide(self, first);
        size_t count = 0;
        for (int i = 0; i < FIELD_COUNT; i++)
            count = vcompress(self->rays[i] + kept, goes_on, vload_u(self->rays[i] + first));
        kept += count;
    }
    self->count = kept;
}

/* The fog at one place in each ray's list of media, and its grid's number. */
INLINE vu grids_around(const pool *self, const uint32_t *slots, uint32_t depth, vu *fog)
{
    *fog = (vu)vgather(self->bank->media->materials + depth, vload_u(slots) * LR_MEDIA_DEPTH);
    vm present = ~vis(*fog, LR_NO_INDEX);
    *fog = (vu)vkeep(present, (vf)*fog);
    return (vu)vkeep(present, GATHER(lr_own_space, grid_number, self->batch->world->spaces, *fog));
}

static void track_group(pool *self, const slot_list *group, uint32_t depth)
{
    const lr_batch *batch = self->batch;
    self->grid = batch->world->spaces[self->bank->media[group->slots[0]].materials[depth]].grid;
    size_t next = 0;
    while ((next < group->count || self->count) && !lr_cancelled(batch->context->cancel)) {
        for (; next < group->count && self->count <= POOL_SIZE - LANES; next += LANES) {
            vu fog;
            grids_around(self, group->slots + next, depth, &fog);
            admit(self, group->slots + next, fog, vfirst_lanes(group->count - next), depth);
        }
        take_turn(self);
    }
    self->count = 0;
}

/* Moves the rays in one grid to `group`, and keeps those in other grids. */
static void take_group(const pool *self, slot_list *left, slot_list *group, uint32_t depth)
{
    size_t kept = 0;
    uint32_t wanted = 0;
    group->count = 0;
    for (size_t i = 0; i < left->count; i += LANES) {
        vu fog, slots = vload_u(left->slots + i),
                grids = grids_around(self, left->slots + i, depth, &fog);
        vm in_fog = vfirst_lanes(left->count - i) & ~vis(grids, 0);
        if (!wanted && vany(in_fog))
            wanted = grids[__builtin_ctz(vbits(in_fog))];
        append(group, in_fog & vis(grids, wanted), slots);
        kept += vcompress(left->slots + kept, in_fog & ~vis(grids, wanted), slots);
    }
    left->count = kept;
    close_list(left);
    close_list(group);
}

void track_fog(const lr_batch *batch, ray_bank *bank, const slot_list *rays)
{
    uint32_t deepest = 0;
    for (size_t i = 0; i < rays->count; i++) {
        uint32_t slot = rays->slots[i];
        bank->tracked[slot] = (tracked_row){.distance = FAR, .transmittance = 1};
        while (deepest < LR_MEDIA_DEPTH && bank->media[slot].materials[deepest] != LR_NO_INDEX)
            deepest++;
    }
    if (!deepest)
        return;
    pool self = {.batch = batch, .bank = bank, .for_shadows = bank == &batch->shadow_bank};
    slot_list left, group;
    for (uint32_t depth = 0; depth < deepest; depth++) {
        for (copy_list(&left, rays); left.count;) {
            take_group(&self, &left, &group, depth);
            if (group.count)
                track_group(&self, &group, depth);
        }
    }
}
