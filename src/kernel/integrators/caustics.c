/* Photons are summed into cells as they land, so a lookup reads one record however many there are.
 *
 * A cell is a square in the plane of two axes, on the surfaces that face one way along the third
 * and lie at about one depth. Its area on any such surface is known, so the sum gives irradiance.
 * A lookup reads the one cell that it lies in; a photon goes into every cell that a lookup on the
 * same surface nearby might pick. */
#include "kernel/integrators/caustics.h"

#include "kernel/lights/sky.h"

/* Cells come in three sizes. Fine cells serve where
 * photons are dense. Wide ones serve bounce light from a focus, which would otherwise give
 * fireflies. */
typedef enum { FINE, COARSE, WIDE } tier;
enum { WIDE_SHARE = 4, TIME_BINS = 8 }; /* one photon in WIDE_SHARE goes into wide cells */

INLINE float width_of(tier which)
{
    return (const float[]){[FINE] = 1, [COARSE] = 4, [WIDE] = 32}[which];
}

/* A point, with the axis that its surface faces last. Lengths are in cells. */
typedef struct {
    v3 place, normal;
    vu tag;
} projection;

typedef struct {
    vu hash, check;
} cell_name;

vf carried_of_light(const lr_batch *batch, const light_sample *light)
{
    const lr_caustics *caustics = batch->context->caustics;
    vm local = ~vis(light->light, LR_NO_INDEX), sky = ~local & vis(light->primitive, SKY_PRIMITIVE);
    vm all = is_carried(caustics, light->light, local) |
             (caustics->carries_suns ? ~(local | sky) : vno_lanes());
    vf share = vkeep(all, vsplat(1));
    if (vany(sky) && isfinite(caustics->sky_ceiling))
        share = vselect(
            sky, carried_of_sky(caustics, sky_radiance(batch->world, light->direction, vsplat(0))),
            share);
    return share;
}

/* The size that fine cells should have here, before it is rounded to a level. */
INLINE vf wanted_size(const lr_photon_grid *grid, v3 from_eye)
{
    return vmax(v3_length(from_eye) * grid->angle, vsplat(grid->least_size)) * grid->scale;
}

INLINE vf level_of(vf size)
{
    return (vf)((vu)size & 0x7f800000U);
}

/* Caustics on a moving surface are kept apart by time, or they would be left behind. */
INLINE vu time_bin(const lr_batch *batch, const interaction *isect, vf *bins)
{
    *bins = vsplat(1);
    if (!batch->world->moves)
        return vsplat_u(0);
    const lr_world *world = batch->world;
    vm moves = ~vis(
        (vu)GATHER(lr_instance, track.segments, world->instances.items, isect->surface.instance),
        0);
    if (world->geometries.items[world->instances.items[isect->surface.instance[0]].geometry]
            .segments)
        moves = vall_lanes();
    *bins = vselect(moves, vsplat(TIME_BINS), *bins);
    return vtruncate(load_times(batch, isect->slots) * *bins);
}

INLINE v3 with_last(v3 a, vm x, vm y)
{
    return (v3){vselect(x, a.z, a.x), vselect(y, a.z, a.y), vselect(x, a.x, vselect(y, a.y, a.z))};
}

/* `x` and `y` pick the axis, and z is left. */
INLINE projection project(const lr_photon_grid *grid, v3 from_eye, v3 normal, vm x, vm y, vf level,
                          vu tag)
{
    normal = with_last(normal, x, y);
    v3 place =
        v3_add_scaled(v3_splat(grid->offset), with_last(from_eye, x, y), grid->scale / level);
    return (projection){place, normal,
                        (vu)level | flag_if(x, 1) | flag_if(y, 2) |
                            flag_if(vnegative(normal.z), 4) | tag << 3};
}

/* The depth of the tangent plane at the middle of the cell, in slabs two cells thick. */
INLINE vf slab_of(const projection *at)
{
    vf across = vfloor(at->place.x) + 0.5F - at->place.x,
       up = vfloor(at->place.y) + 0.5F - at->place.y;
    return 0.5F * (at->place.z - vfma(at->normal.x, across, at->normal.y * up) / at->normal.z);
}

INLINE cell_name name_of(const projection *at, vf slab)
{
    vu a = vtruncate(vfloor(at->place.x)), b = vtruncate(vfloor(at->place.y)),
       c = vtruncate(vfloor(slab));
    vu tag = remix(at->tag);
    vu hash = remix(remix(a * 0x8da6b343U + b * 0xd8163841U + c * 0xcb1ab31fU + tag));
    vu check = remix(a * 0x2c1b3c6dU + b * 0x297a2d39U + c * 0x9e3779b9U + tag * 0x85ebca6bU);
    return (cell_name){hash ^ hash >> 15, check | 1};
}

INLINE vu pack_direction(v3 direction)
{
    v3 scaled = v3_add_scaled(v3_grey(vsplat(512)), direction, vsplat(511));
    return vtruncate(scaled.x) | vtruncate(scaled.y) << 10 | vtruncate(scaled.z) << 20;
}

INLINE v3 unpack_direction(vu packed)
{
    v3 scaled = {vto_float(packed & 1023), vto_float(packed >> 10 & 1023), vto_float(packed >> 20)};
    return v3_normalize(v3_sub(scaled, v3_grey(vsplat(511.5F))));
}

static void append_cells(lr_batch *batch, vm lanes, cell_name name, v3 irradiance, vu direction)
{
    for (unsigned left = vbits(lanes); left; left &= left - 1) {
        int i = __builtin_ctz(left);
        lr_photon_cell cell = {name.hash[i],
                               name.check[i],
                               1,
                               direction[i],
                               {irradiance.x[i], irradiance.y[i], irradiance.z[i]},
                               0};
        batch->out_of_memory |=
            !lr_array_push(&batch->bins->shards[cell.hash >> (32 - LR_SHARD_BITS)], cell, NULL);
    }
}

typedef struct {
    v3 from_eye, normal, flux;
    vu direction, time_bin;
} landing;

static void store_at_level(lr_batch *batch, const landing *photon, vm lanes, vf level, tier which)
{
    const lr_photon_grid *grid = &batch->context->caustics->grid;
    v3 size = v3_abs(photon->normal);
    vf cells_per_unit = grid->scale / level, least = v3_largest(size) - 0.2F;
    const vf along[] = {size.x, size.y, size.z};
    for (int axis = 0; axis < 3; axis++) {
        vm chosen = lanes & vless(least, along[axis]);
        if (!vany(chosen))
            continue;
        projection at = project(
            grid, photon->from_eye, photon->normal, axis == 0 ? vall_lanes() : vno_lanes(),
            axis == 1 ? vall_lanes() : vno_lanes(), level, photon->time_bin << 2 | (uint32_t)which);
        v3 irradiance = v3_scale(photon->flux, along[axis] * cells_per_unit * cells_per_unit);
        vf slab = slab_of(&at), below = vfloor(slab - 0.2F), above = vfloor(slab + 0.2F);
        append_cells(batch, chosen, name_of(&at, below), irradiance, photon->direction);
        append_cells(batch, chosen & vless(below, above), name_of(&at, above), irradiance,
                     photon->direction);
    }
}

void store_photons(lr_batch *batch, const interaction *isect, vm lanes, v3 flux)
{
    const lr_photon_grid *grid = &batch->context->caustics->grid;
    vf bins;
    landing photon = {.from_eye = v3_sub(isect->surface.point, v3_splat(grid->eye)),
                      .normal = isect->facing,
                      .direction = pack_direction(v3_negate(isect->ray.direction)),
                      .time_bin = time_bin(batch, isect, &bins)};
    photon.flux = v3_scale(flux, bins);
    vf size = wanted_size(grid, photon.from_eye);
    for (tier which = FINE; which <= WIDE; which++) {
        if (which == WIDE) {
            lanes &= vis(vload_u(isect->slots) % WIDE_SHARE, grid->wide_phase);
            photon.flux = v3_scale(photon.flux, vsplat(WIDE_SHARE));
        }
        /* How much the wanted size can change across one cell. */
        float width = width_of(which), margin = fminf(1 + 2.5F * width * grid->angle, 1.4F);
        vf lower = level_of(size / margin) * width, upper = level_of(size * margin) * width;
        store_at_level(batch, &photon, lanes, lower, which);
        store_at_level(batch, &photon, lanes & vless(lower, upper), upper, which);
    }
}

INLINE const lr_photon_shard *shard_of(const lr_caustics *caustics, uint32_t hash)
{
    return &caustics->shards[hash >> (32 - LR_SHARD_BITS)];
}

/* Names the cells of one size at the surface, and starts fetching those of `lanes`. */
static void request_cells(const lr_batch *batch, const interaction *isect, vm lanes, tier which,
                          cell_request *request)
{
    const lr_caustics *caustics = batch->context->caustics;
    const lr_photon_grid *grid = &caustics->grid;
    request->lanes = lanes;
    if (!vany(lanes))
        return;
    v3 from_eye = v3_sub(isect->surface.point, v3_splat(grid->eye)), size = v3_abs(isect->facing);
    vm x = vless(vmax(size.y, size.z), size.x), y = ~x & vless(size.z, size.y);
    vf level = level_of(wanted_size(grid, from_eye)) * width_of(which), bins;
    projection at = project(grid, from_eye, isect->facing, x, y, level,
                            time_bin(batch, isect, &bins) << 2 | (uint32_t)which);
    cell_name name = name_of(&at, slab_of(&at));
    request->hashes = spill(name.hash);
    request->checks = spill(name.check);
    for (unsigned left = vbits(lanes); left; left &= left - 1) {
        uint32_t hash = request->hashes.at[__builtin_ctz(left)];
        const lr_photon_shard *shard = shard_of(caustics, hash);
        /* A search often runs on into the next cache line. */
        __builtin_prefetch(&shard->cells[hash & shard->mask]);
        __builtin_prefetch(&shard->cells[(hash + 2) & shard->mask]);
    }
}

/* Replaces the rows of the requested `lanes` by their cells, or by an empty one. */
static void read_cells(const lr_caustics *caustics, const cell_request *request, vm lanes,
                       lr_photon_cell *rows)
{
    for (unsigned left = vbits(lanes & request->lanes); left; left &= left - 1) {
        int i = __builtin_ctz(left);
        uint32_t hash = request->hashes.at[i];
        rows[i] = *lr_photon_cell_at(shard_of(caustics, hash), hash, request->checks.at[i]);
    }
}

void request_photons(const lr_batch *batch, const interaction *isect, vm lanes, vm sharp,
                     photon_request *request)
{
    request_cells(batch, isect, lanes & ~sharp, WIDE, &request->wide);
    request_cells(batch, isect, lanes, COARSE, &request->coarse);
}

v3 gather_photons(const lr_batch *batch, const interaction *isect, const photon_request *request)
{
    const lr_caustics *caustics = batch->context->caustics;
    const lr_photon_grid *grid = &caustics->grid;
    vm lanes = request->coarse.lanes, sharp = lanes & ~request->wide.lanes;
    indices each = spill(vlane_numbers());
    lr_photon_cell rows[LANES];
    UNROLLED for (size_t i = 0; i < sizeof rows; i += sizeof(vf))
        vstore((char *)rows + i, vsplat(0));
    if (vany(request->wide.lanes)) {
        read_cells(caustics, &request->wide, lanes, rows);
        LOAD_FIELDS(wide, lr_photon_cell, irradiance, 4, rows, each.at);
        lanes &= ~vless(vsplat(grid->bright), v3_mean(VECTOR(wide, irradiance)));
    }
    read_cells(caustics, &request->coarse, lanes, rows);
    LOAD_FIELDS(coarse, lr_photon_cell, hash, 4, rows, each.at);
    if (!vany(~vis(INTEGER(coarse, count), 0)))
        return v3_zero();
    sharp &= ~vless_i((vi)INTEGER(coarse, count), (vi)vsplat_u(grid->dense));
    cell_request fine;
    request_cells(batch, isect, sharp, FINE, &fine);
    read_cells(caustics, &fine, sharp, rows);
    LOAD_RECORD(cell, lr_photon_cell, rows, each.at);
    v3 toward = unpack_direction(INTEGER(cell, direction));
    /* The irradiance already holds the geometry's cosine, which the BSDF's own replaces. */
    vf cosine = vmax(v3_dot(toward, isect->facing), 0.5F * v3_dot(toward, isect->incoming.normal));
    bsdf_value found = eval_bsdf(batch, &isect->material, &isect->incoming, toward);
    v3 light =
        v3_scale(v3_mul(VECTOR(cell, irradiance), found.value), (1 - found.specular) / cosine);
    return v3_keep(~vis(INTEGER(cell, count), 0) & vless(vsplat(1e-4F), cosine),
                   v3_max(light, v3_zero()));
}
