#include "kernel/wavefront.h"

#include "kernel/shading/medium.h"
#include "kernel/shading/tracking.h"
#include "kernel/traversal/trace.h"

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

/* Moves the hits on the first hit's geometry into `group`. */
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
        if (stages->cross_media && has_varying_fog(batch))
            track_fog(batch, bank, &rays);
        if (stages->cross_media && has_media(world))
            stages->cross_media(batch, &rays);
        split_hits(world, bank, &rays, &group, &hits);
        stages->escape(batch, &group);
        rays.count = 0;
        while (hits.list.count) {
            uint32_t geometry = take_group(&hits, &group);
            stages->arrive(batch, &world->geometries.items[geometry], &group, &rays);
        }
        close_list(&rays);
    }
    batch->stage = outer_stage;
}
