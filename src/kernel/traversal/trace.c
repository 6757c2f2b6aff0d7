/* The upper level of the search: carrying rays into instances, and their hits back out. */
#include "kernel/traversal/trace.h"

#include "kernel/shapes/giant.h"
#include "kernel/traversal/traversal.h"

/* Rays on their way into instances of one geometry. */
typedef struct {
    const traversal *from;
    const lr_geometry *geometry;
    const uint32_t *slots;
    size_t count;
    const uint32_t *instances; /* one for each ray, padded; or NULL, if all enter `instance` */
    uint32_t instance;
} visitors;

INLINE vu instances_at(const visitors *self, size_t first)
{
    return self->instances ? vload_u(self->instances + first) : vsplat_u(self->instance);
}

/* Inside another instance, every hit is marked HIT_OTHER_INSTANCE. */
INLINE vu hit_base(const visitors *self, vu instances)
{
    vm fits = vless_i((vi)instances, (vi)vsplat_u(self->from->depth ? 0 : HIT_OTHER_INSTANCE));
    return vselect_u(fits, instances, vsplat_u(HIT_OTHER_INSTANCE)) << HIT_INSTANCE_SHIFT;
}

/* Stands in for the ray's present hit inside an instance, where new hits are marked
 * HIT_OTHER_INSTANCE: it wins the same ties against them as that hit would. */
INLINE vu rival_of(const visitors *self, size_t first, vu hit)
{
    vu present = instance_of_hit(self->from->bank, self->slots + first, hit);
    vm is_earlier =
        ~vis(hit | HIT_BACK, MISS) & vless_i((vi)present, (vi)instances_at(self, first));
    return vselect_u(is_earlier, hit & HIT_BACK, hit | ~HIT_BACK);
}

/* Gives the `closer` rays their distance, and their hit's primitive and side. */
INLINE void record(const visitors *self, size_t first, vray ray, vm closer, vf distance, vu hit)
{
    const uint32_t *slots = self->slots + first;
    vu instances = instances_at(self, first), base = hit_base(self, instances);
    vm is_other = vis(base, HIT_OTHER_INSTANCE << HIT_INSTANCE_SHIFT);
    uint32_t *noted = self->from->bank->instances;
    if (self->geometry->level) {
        /* The instance that was hit, inside this group, is noted already. */
        noted = self->from->bank->groups[self->geometry->level - 1];
        base = vsplat_u(HIT_OTHER_INSTANCE << HIT_INSTANCE_SHIFT);
        is_other = vall_lanes();
    }
    ray.tmax = vselect(closer, distance, ray.tmax);
    ray.hit = vselect_u(closer, (hit & (HIT_BACK | HIT_PRIMITIVE)) | base, ray.hit);
    store_hits(self->from->rays, slots, ray);
    for (unsigned lanes = vbits(closer & is_other); lanes;) {
        unsigned lane = take_bit(&lanes);
        noted[slots[lane]] = self->instances ? self->instances[first + lane] : self->instance;
    }
}

/* Leaves `inverse_t` as it is if all rays enter one instance that stands still, and it is set. */
INLINE void find_inverse(const visitors *self, size_t first, vmatrix *inverse_t)
{
    const lr_batch *batch = self->from->batch;
    const lr_world *world = batch->world;
    lr_track track = world->instances.items[self->instance].track;
    vu start = vsplat_u(track.first), segments = vsplat_u(track.segments);
    vmatrix now;
    if (self->instances) {
        LOAD_FIELDS(row, lr_instance, track, 4, world->instances.items, self->instances + first);
        start = INTEGER(row, track.first), segments = INTEGER(row, track.segments);
    }
    if (self->instances || track.segments)
        now = track_at(world, start, segments, load_times(batch, self->slots + first));
    else if (!first)
        now = splat_matrix(&world->matrices.items[track.first]);
    else
        return;
    *inverse_t = inverse_transpose(&now);
}

/* For a geometry of one primitive. A giant is already in world space. */
INLINE void intersect_one(const visitors *self, bool is_giant)
{
    const traversal *from = self->from;
    const shape_class *shape = shape_of(self->geometry->kind);
    vmatrix inverse_t = {0};
    for (size_t i = 0; i < self->count; i += LANES) {
        vray ray = load_rays(from->rays, self->slots + i);
        vf distance;
        if (is_giant) {
            distance = giant_distance(self->geometry, &ray);
        } else {
            vf stretch;
            find_inverse(self, i, &inverse_t);
            vray local = ray_within(&ray, &inverse_t, &stretch);
            distance = shape->distance(self->geometry, &local) / stretch;
        }
        vf tie = tie_distance(&ray);
        vm closer = is_closer(distance, ray.tmax + tie);
        if (!vany(closer))
            continue;
        vm tied = closer & ~vless(distance, ray.tmax - tie);
        if (vany(tied))
            closer &= ~tied | ~vis(rival_of(self, i, ray.hit), 0);
        if (from->horizons && self->geometry->is_opaque)
            distance = vselect(vless(distance, vgather(from->horizons, vload_u(self->slots + i))),
                               vsplat(BLOCKED), distance);
        record(self, i, ray, closer, distance, vsplat_u(0));
    }
}

/* Every ray is tested against a giant. With copies, what they hold is read once for all. */
static void intersect_giant(const visitors *shared)
{
    const traversal from = *shared->from;
    const lr_geometry giant = *shared->geometry;
    intersect_one(&(visitors){&from, &giant, shared->slots, shared->count, NULL, shared->instance},
                  true);
}

static traversal traversal_of(const visitors *self)
{
    const lr_geometry *geometry = self->geometry;
    traversal_scratch *scratch = &self->from->batch->traversal;
    traversal inner = *self->from;
    inner.geometry = geometry->level ? NULL : geometry;
    inner.queue =
        geometry->level ? &scratch->group_queues[geometry->level - 1] : &scratch->primitive_queue;
    inner.tree = geometry->tree;
    /* Single queries, which have no sample points, stop at every surface. */
    inner.has_cutouts = inner.batch->world->cutouts && !geometry->is_opaque && geometry->uvs &&
                        geometry->material != LR_NO_INDEX && inner.batch->context->points;
    return inner;
}

static void traverse_transformed(const visitors *self, uint32_t *scratch)
{
    const traversal *from = self->from;
    local_rays *local = &from->batch->traversal.local[from->depth];
    traversal inner = traversal_of(self);
    inner.rays = local->rays;
    inner.horizons = from->horizons ? local->horizons : NULL;
    inner.id_to_hit = (HIT_OTHER_INSTANCE << HIT_INSTANCE_SHIFT) - LR_LEAF_ID_MARK;
    inner.depth++;
    vmatrix inverse_t = {0};
    for (size_t i = 0; i < self->count; i += LANES) {
        find_inverse(self, i, &inverse_t);
        vf stretch;
        vray outside = load_rays(from->rays, self->slots + i);
        vray ray = ray_within(&outside, &inverse_t, &stretch);
        ray.hit = inner.tree ? rival_of(self, i, ray.hit) : vsplat_u(MISS);
        store_rays(local->rays, self->slots + i, ray);
        vstore(local->stretches + i, stretch);
    }
    for (size_t i = 0; from->horizons && i < self->count; i++)
        local->horizons[self->slots[i]] = from->horizons[self->slots[i]] * local->stretches[i];
    if (inner.tree)
        traverse_tree(&inner, self->slots, self->count, scratch);
    else
        shape_of(self->geometry->kind)
            ->intersect_rays(self->geometry, from->batch, local->rays, self->slots, self->count);
    for (size_t i = 0; i < self->count; i += LANES) {
        vray ray = load_rays(local->rays, self->slots + i);
        vm found =
            inner.tree ? vis(instance_bits(ray.hit), HIT_OTHER_INSTANCE) : ~vis(ray.hit, MISS);
        if (!vany(found))
            continue;
        vf distance =
            vselect(vnegative(ray.tmax), vsplat(BLOCKED), ray.tmax / vload(local->stretches + i));
        record(self, i, load_rays(from->rays, self->slots + i), found, distance, ray.hit);
    }
}

static void enter_instances(const traversal *from, const uint32_t *instances, bool is_one,
                            const uint32_t *slots, size_t count, uint32_t *scratch)
{
    const lr_world *world = from->batch->world;
    const lr_instance *first = &world->instances.items[*instances];
    visitors self = {from,
                     &world->geometries.items[first->geometry],
                     slots,
                     count,
                     is_one ? NULL : instances,
                     *instances};
    if (self.geometry->kind == LR_GEOMETRY_GIANT) {
        intersect_giant(&self);
    } else if (!self.geometry->tree && shape_of(self.geometry->kind)->distance) {
        intersect_one(&self, false);
    } else if (is_one && !first->track.first && self.geometry->tree && !self.geometry->level &&
               !from->depth && self.instance < HIT_OTHER_INSTANCE) {
        traversal inner = traversal_of(&self);
        inner.id_to_hit = (self.instance << HIT_INSTANCE_SHIFT) - LR_LEAF_ID_MARK;
        traverse_tree(&inner, slots, count, scratch);
    } else {
        traverse_transformed(&self, scratch);
    }
}

void trace(lr_batch *batch, ray_bank *bank, const slot_list *rays, bool coherent)
{
    const lr_world *world = batch->world;
    traversal top = {.batch = batch,
                     .bank = bank,
                     .rays = bank->rays,
                     .horizons = bank == &batch->shadow_bank ? bank->horizons : NULL,
                     .queue = &batch->traversal.instance_queue,
                     .tree = world->tree,
                     .coherent = coherent,
                     .enter_instances = enter_instances};
    batch->ray_count += rays->count;
    for (size_t i = 0; i < world->always.count; i++)
        enter_instances(&top, &world->always.items[i], true, rays->slots, rays->count,
                        batch->traversal.streams);
    if (world->tree)
        traverse_tree(&top, rays->slots, rays->count, batch->traversal.streams);
}
