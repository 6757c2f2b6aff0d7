#include "kernel/wavefront.h"

#include "kernel/shading/medium.h"
#include "kernel/shading/tracking.h"
#include "kernel/traversal/trace.h"

/* With hits on more geometries than this, the rest are first sorted into buckets. */
enum { FEW_GEOMETRIES = 3, BUCKETS = 256 };

/* Hits that are still to be shaded, each with its geometry. */
typedef struct {
    slot_list list;
    uint32_t geometries[SLOTS];
} hit_list;

static void split_hits(const lr_world *world, const ray_bank *bank, const slot_list *rays,
                       slot_list *escaped, hit_list *hits)
{
    /* Geometries are numbered by their first instance, so without sharing the two agree. */
    bool shared = world->geometries.count < world->instances.count;
    size_t escapes = 0, count = 0;
    for (size_t i = 0; i < rays->count; i += LANES) {
        vu slots = vload_u(rays->slots + i), hit = load_hits(bank->rays, rays->slots + i);
        vm live = vfirst_lanes(rays->count - i), missed = vis(hit, MISS);
        vu key = instance_of_hit(bank, rays->slots + i, hit);
        if (shared)
            key = (vu)GATHER(lr_instance, geometry, world->instances.items,
                             vselect_u(missed, vsplat_u(0), key));
        escapes += vcompress(escaped->slots + escapes, live & missed, slots);
        vcompress(hits->geometries + count, live & ~missed, key);
        count += vcompress(hits->list.slots + count, live & ~missed, slots);
    }
    escaped->count = escapes;
    hits->list.count = count;
    close_list(escaped);
}

static void drop_blocked(const ray_bank *bank, slot_list *rays)
{
    size_t kept = 0;
    for (size_t i = 0; i < rays->count; i += LANES) {
        LOAD_FIELDS(row, ray_row, direction[1], 4, bank->rays, rays->slots + i);
        vu slots = vload_u(rays->slots + i);
        kept += vcompress(
            rays->slots + kept,
            vfirst_lanes(rays->count - i) & ~vless(NUMBER(row, tmax), vsplat(BLOCKED / 2)), slots);
    }
    rays->count = kept;
    close_list(rays);
}

/* Moves the hits on the first hit's geometry into `group`, and closes up the rest. */
static uint32_t take_group(hit_list *hits, slot_list *group)
{
    uint32_t geometry = hits->geometries[0];
    size_t taken = 0, kept = 0;
    for (size_t i = 0; i < hits->list.count; i += LANES) {
        vu slots = vload_u(hits->list.slots + i), keys = vload_u(hits->geometries + i);
        vm live = vfirst_lanes(hits->list.count - i), same = vis(keys, geometry);
        taken += vcompress(group->slots + taken, live & same, slots);
        vcompress(hits->geometries + kept, live & ~same, keys);
        kept += vcompress(hits->list.slots + kept, live & ~same, slots);
    }
    hits->list.count = kept;
    group->count = taken;
    close_list(group);
    return geometry;
}

/* Hands hits to the integrator, a geometry at a time, until `most` geometries have had theirs. */
static void arrive_by_geometry(lr_batch *batch, const wavefront_stages *stages, hit_list *hits,
                               size_t most, slot_list *through)
{
    slot_list group;
    for (; hits->list.count && most; most--) {
        uint32_t geometry = take_group(hits, &group);
        stages->arrive(batch, &batch->world->geometries.items[geometry], &group, through);
    }
}

/* The same for all, in time that does not grow with the number of geometries. */
static void arrive_by_bucket(lr_batch *batch, const wavefront_stages *stages, hit_list *hits,
                             slot_list *through)
{
    uint16_t heads[BUCKETS] = {0}, next[SLOTS]; /* chains of places, counted from 1 */
    for (size_t i = hits->list.count; i; i--) {
        uint16_t *head = &heads[hits->geometries[i - 1] % BUCKETS];
        next[i - 1] = *head;
        *head = (uint16_t)i;
    }
    hit_list bucket;
    for (const uint16_t *head = heads; head < heads + BUCKETS; head++) {
        bucket.list.count = 0;
        for (size_t i = *head; i; i = next[i - 1]) {
            bucket.geometries[bucket.list.count] = hits->geometries[i - 1];
            bucket.list.slots[bucket.list.count++] = hits->list.slots[i - 1];
        }
        arrive_by_geometry(batch, stages, &bucket, SIZE_MAX, through);
    }
}

void run_wavefront(lr_batch *batch, const wavefront_stages *stages, ray_bank *bank, slot_list *list)
{
    const lr_world *world = batch->world;
    uint32_t outer_stage = batch->stage;
    slot_list rays, group;
    hit_list hits;
    copy_list(&rays, list);
    list->count = 0;
    for (uint32_t crossings = 0; rays.count && crossings < MAX_CROSSINGS; crossings++) {
        batch->stage = batch->bounce * MAX_CROSSINGS + crossings;
        trace(batch, bank, &rays, !batch->stage && bank == &batch->bank);
        if (bank == &batch->shadow_bank)
            drop_blocked(bank, &rays);
        if (stages->cross_media && has_varying_fog(batch))
            track_fog(batch, bank, &rays);
        if (stages->cross_media && has_media(world))
            stages->cross_media(batch, &rays);
        split_hits(world, bank, &rays, &group, &hits);
        stages->escape(batch, &group);
        rays.count = 0;
        arrive_by_geometry(batch, stages, &hits, FEW_GEOMETRIES, &rays);
        if (hits.list.count)
            arrive_by_bucket(batch, stages, &hits, &rays);
        close_list(&rays);
    }
    batch->stage = outer_stage;
}
