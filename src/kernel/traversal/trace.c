/* The upper level of the search: carrying rays into instances, and their hits back out. */
#include "kernel/traversal/trace.h"

#include "kernel/traversal/traversal.h"

INLINE uint32_t hit_base(uint32_t instance)
{
    return (instance < HIT_OTHER_INSTANCE ? instance : HIT_OTHER_INSTANCE) << HIT_INSTANCE_SHIFT;
}

INLINE void record(const traversal *from, uint32_t instance, const uint32_t *slots, vray ray,
                   vm closer, vf distance, vu hit)
{
    ray.tmax = vselect(closer, distance, ray.tmax);
    ray.hit = vselect_u(closer, hit, ray.hit);
    store_hits(from->rays, slots, ray);
    if (instance >= HIT_OTHER_INSTANCE)
        for (unsigned lanes = vbits(closer); lanes; lanes &= lanes - 1)
            from->bank->instances[slots[__builtin_ctz(lanes)]] = instance;
}

/* Leaves `inverse_t` as it is if the instance stands still. */
INLINE void follow_track(const lr_batch *batch, lr_track track, const uint32_t *slots,
                         vmatrix *inverse_t)
{
    if (!track.segments)
        return;
    vmatrix now = track_at(batch->world, vsplat_u(track.first), vsplat_u(track.segments),
                           load_times(batch, slots));
    *inverse_t = inverse_transpose(&now);
}

INLINE vmatrix first_inverse_t(const lr_world *world, lr_track track)
{
    vmatrix first = splat_matrix(&world->matrices.items[track.first]);
    return inverse_transpose(&first);
}

/* For a geometry of one primitive that is already in world space. */
static void intersect_in_place(const traversal *from, uint32_t instance,
                               const lr_geometry *geometry, const uint32_t *slots, size_t count)
{
    const shape_class *shape = shape_of(geometry->kind);
    for (size_t i = 0; i < count; i += LANES) {
        vray ray = load_rays(from->rays, slots + i);
        vf distance = shape->distance(geometry, &ray);
        vm closer = is_closer(distance, ray.tmax);
        if (vany(closer))
            record(from, instance, slots + i, ray, closer, distance, vsplat_u(hit_base(instance)));
    }
}

static void intersect_unit_shape(const traversal *from, uint32_t instance,
                                 const lr_geometry *geometry, const uint32_t *slots, size_t count)
{
    lr_track track = from->batch->world->instances.items[instance].track;
    vmatrix inverse_t = first_inverse_t(from->batch->world, track);
    for (size_t i = 0; i < count; i += LANES) {
        follow_track(from->batch, track, slots + i, &inverse_t);
        vf stretch;
        vray ray = load_rays(from->rays, slots + i), local = ray_within(&ray, &inverse_t, &stretch);
        vf distance = shape_of(geometry->kind)->distance(geometry, &local) / stretch;
        record(from, instance, slots + i, ray, is_closer(distance, ray.tmax), distance,
               vsplat_u(hit_base(instance)));
    }
}

static void traverse_instance(const traversal *from, traversal *inner, uint32_t instance,
                              const uint32_t *slots, size_t count, uint32_t *scratch)
{
    lr_batch *batch = from->batch;
    lr_track track = batch->world->instances.items[instance].track;
    vmatrix inverse_t = first_inverse_t(batch->world, track);
    inner->rays = batch->traversal.local_rays;
    for (size_t i = 0; i < count; i += LANES) {
        follow_track(batch, track, slots + i, &inverse_t);
        vf stretch;
        vray ray = load_rays(from->rays, slots + i), local = ray_within(&ray, &inverse_t, &stretch);
        local.hit = vsplat_u(MISS);
        store_rays(inner->rays, slots + i, local);
        vstore(batch->traversal.stretches + i, stretch);
    }
    if (inner->tree)
        traverse_tree(inner, slots, count, scratch);
    else
        shape_of(inner->geometry->kind)
            ->intersect_rays(inner->geometry, batch, inner->rays, slots, count);
    for (size_t i = 0; i < count; i += LANES) {
        vray local = load_rays(inner->rays, slots + i);
        vm found = ~vis(local.hit, MISS);
        if (vany(found))
            record(from, instance, slots + i, load_rays(from->rays, slots + i), found,
                   local.tmax / vload(batch->traversal.stretches + i),
                   local.hit | hit_base(instance));
    }
}

static void enter_instance(const traversal *from, uint32_t instance, const uint32_t *slots,
                           size_t count, uint32_t *scratch)
{
    const lr_world *world = from->batch->world;
    const lr_instance *placed = &world->instances.items[instance];
    traversal inner = *from;
    inner.geometry = &world->geometries.items[placed->geometry];
    inner.queue = &from->batch->traversal.primitive_queue;
    inner.tree = inner.geometry->tree;
    inner.id_to_hit = hit_base(instance) - LR_LEAF_ID_MARK;
    if (inner.geometry->kind == LR_GEOMETRY_GIANT)
        intersect_in_place(from, instance, inner.geometry, slots, count);
    else if (shape_of(inner.geometry->kind)->distance)
        intersect_unit_shape(from, instance, inner.geometry, slots, count);
    else if (!inner.tree || placed->track.first || instance >= HIT_OTHER_INSTANCE)
        traverse_instance(from, &inner, instance, slots, count, scratch);
    else
        traverse_tree(&inner, slots, count, scratch);
}

void trace(lr_batch *batch, ray_bank *bank, const slot_list *rays, bool coherent)
{
    const lr_world *world = batch->world;
    traversal top = {.batch = batch,
                     .bank = bank,
                     .rays = bank->rays,
                     .queue = &batch->traversal.instance_queue,
                     .tree = world->tree,
                     .coherent = coherent,
                     .enter_instance = enter_instance};
    batch->ray_count += rays->count;
    for (size_t i = 0; i < world->always.count; i++)
        enter_instance(&top, world->always.items[i], rays->slots, rays->count,
                       batch->traversal.streams);
    if (world->tree)
        traverse_tree(&top, rays->slots, rays->count, batch->traversal.streams);
}
