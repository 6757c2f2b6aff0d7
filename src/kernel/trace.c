/* The upper level of the search: carrying rays into instances, and their hits back out. */
#include "kernel/trace.h"

#include "kernel/walk.h"

INLINE uint32_t hit_base(uint32_t instance)
{
    return (instance < HIT_OTHER_INSTANCE ? instance : HIT_OTHER_INSTANCE) << HIT_INSTANCE_SHIFT;
}

INLINE void record(const walk *from, uint32_t instance, const uint32_t *slots, vray ray, vm closer,
                   vf distance, vu hit)
{
    ray.limit = vselect(closer, distance, ray.limit);
    ray.hit = vselect_u(closer, hit, ray.hit);
    store_hits(from->rays, slots, ray);
    if (instance >= HIT_OTHER_INSTANCE)
        for (unsigned lanes = vbits(closer); lanes; lanes &= lanes - 1)
            from->bank->instances[slots[__builtin_ctz(lanes)]] = instance;
}

/* Leaves `dual` as it is if the instance stands still. */
INLINE void follow_track(const lr_batch *batch, lr_track track, const uint32_t *slots,
                         vmatrix *dual)
{
    if (!track.segments)
        return;
    vmatrix now = track_at(batch->world, vsplat_u(track.first), vsplat_u(track.segments),
                           load_times(batch, slots));
    *dual = matrix_dual(&now);
}

INLINE vmatrix first_dual(const lr_world *world, lr_track track)
{
    vmatrix first = splat_matrix(&world->matrices.items[track.first]);
    return matrix_dual(&first);
}

static void meet_giant(const walk *from, uint32_t instance, const lr_geometry *giant,
                       const uint32_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        vray ray = load_rays(from->rays, slots + i);
        giant_approach approach = approach_giant(&ray, giant);
        if (!vany(vnegative(vmin(approach.excess, approach.along))))
            continue;
        vf distance = giant_distance(approach);
        record(from, instance, slots + i, ray, is_closer(distance, ray.limit), distance,
               vsplat_u(hit_base(instance)));
    }
}

static void meet_unit_shape(const walk *from, uint32_t instance, lr_geometry_kind kind,
                            const uint32_t *slots, size_t count)
{
    lr_track track = from->batch->world->instances.items[instance].track;
    vmatrix dual = first_dual(from->batch->world, track);
    for (size_t i = 0; i < count; i += LANES) {
        follow_track(from->batch, track, slots + i, &dual);
        vf stretch;
        vray ray = load_rays(from->rays, slots + i), local = ray_within(&ray, &dual, &stretch);
        vf distance = unit_shape_distance(&local, kind) / stretch;
        record(from, instance, slots + i, ray, is_closer(distance, ray.limit), distance,
               vsplat_u(hit_base(instance)));
    }
}

static void walk_within(const walk *from, walk *inner, uint32_t instance, const uint32_t *slots,
                        size_t count, uint32_t *scratch)
{
    lr_batch *batch = from->batch;
    lr_track track = batch->world->instances.items[instance].track;
    vmatrix dual = first_dual(batch->world, track);
    inner->rays = batch->local_rays;
    for (size_t i = 0; i < count; i += LANES) {
        follow_track(batch, track, slots + i, &dual);
        vf stretch;
        vray ray = load_rays(from->rays, slots + i), local = ray_within(&ray, &dual, &stretch);
        local.hit = vsplat_u(MISS);
        store_rays(inner->rays, slots + i, local);
        vstore(batch->stretches + i, stretch);
    }
    walk_tree(inner, slots, count, scratch);
    for (size_t i = 0; i < count; i += LANES) {
        vray local = load_rays(inner->rays, slots + i);
        vm found = ~vis(local.hit, MISS);
        if (vany(found))
            record(from, instance, slots + i, load_rays(from->rays, slots + i), found,
                   local.limit / vload(batch->stretches + i), local.hit);
    }
}

void enter_instance(const walk *from, uint32_t instance, const uint32_t *slots, size_t count,
                    uint32_t *scratch)
{
    const lr_world *world = from->batch->world;
    const lr_instance *placed = &world->instances.items[instance];
    walk inner = *from;
    inner.geometry = &world->geometries.items[placed->geometry];
    inner.swarm = &from->batch->among_primitives;
    inner.tree = inner.geometry->tree;
    inner.id_to_hit = hit_base(instance) - LR_LEAF_ID_MARK;
    if (inner.geometry->kind == LR_GEOMETRY_GIANT)
        meet_giant(from, instance, inner.geometry, slots, count);
    else if (!inner.tree)
        meet_unit_shape(from, instance, inner.geometry->kind, slots, count);
    else if (placed->track.first || instance >= HIT_OTHER_INSTANCE)
        walk_within(from, &inner, instance, slots, count, scratch);
    else
        walk_tree(&inner, slots, count, scratch);
}

void trace(lr_batch *batch, ray_bank *bank, const slot_list *rays, bool coherent)
{
    const lr_world *world = batch->world;
    walk top = {.batch = batch,
                .bank = bank,
                .rays = bank->rays,
                .swarm = &batch->among_instances,
                .tree = world->tree,
                .coherent = coherent};
    batch->ray_count += rays->count;
    for (size_t i = 0; i < world->always.count; i++)
        enter_instance(&top, world->always.items[i], rays->slots, rays->count, batch->streams);
    if (world->tree)
        walk_tree(&top, rays->slots, rays->count, batch->streams);
}
