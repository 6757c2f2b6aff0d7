/* Traversing a tree with single rays, each against a vector of boxes or primitives, nearest child
 * first. The rays take turns, a step at a time: one's node arrives from memory while the others
 * work, and a loop of like steps has no branch to mispredict. */
#include "kernel/traversal/traversal.h"

enum { LOOKAHEAD = 3 }; /* the steps by which fetching a node or leaf precedes its use */

typedef struct {
    size_t count;
    uint32_t entries[QUEUE_SIZE + LANES];
} entry_list;

/* The queued rays, by the kind of step that each takes next. */
typedef struct {
    entry_list at_node, at_leaf, choosing;
} turns;

INLINE void add_entry(entry_list *list, uint32_t entry, bool chosen)
{
    list->entries[list->count] = entry;
    list->count += chosen;
}

INLINE vray splat_ray(const ray_row *row)
{
    return (vray){v3_splat(row->origin), v3_splat(row->direction), vsplat(row->tmax),
                  vsplat_u(row->hit)};
}

static void prepare_rays(const traversal *self)
{
    ray_queue *all = self->queue;
    pad_slots(all->slots, all->count);
    for (uint32_t i = 0; i < all->count; i += LANES) {
        indices rows = spill(vlane_numbers() + i);
        vray ray = load_rays(self->rays, all->slots + i);
        box_ray b = prepare_for_boxes(self->tree, &ray);
        vstore_rows8(all->for_boxes, 8, rows.at,
                     (vf[]){b.inverse.x, b.inverse.y, b.inverse.z, b.offset.x, b.offset.y,
                            b.offset.z, b.offset.z, b.offset.z});
        vstore_u(all->depths + i, vsplat_u(0));
        if (!self->geometry || self->geometry->kind != LR_GEOMETRY_TRIANGLES)
            continue;
        triangle_ray t = prepare_for_triangles(&ray);
        vstore_rows8(all->for_triangles, 8, rows.at,
                     (vf[]){t.across.x, t.across.y, t.across.z, t.up.x, t.up.y, t.up.z,
                            t.across_origin, t.up_origin});
    }
}

/* Of the primitives that beat the ray's hit, keeps the one that beats the others. */
INLINE void keep_nearest(const traversal *self, uint32_t slot, vray ray, vm closer, vf distances,
                         vu hits)
{
    unsigned lanes = vbits(closer);
    if (!lanes)
        return;
    if (lanes & (lanes - 1)) {
        ray.tmax = vsplat(vlowest(vselect(closer, distances, vsplat(INFINITY))));
        lanes &= vbits(vless_equal(distances, ray.tmax + vabs(tie_distance(&ray))));
    }
    unsigned best = take_bit(&lanes);
    while (lanes) {
        unsigned lane = take_bit(&lanes);
        best = hits[lane] < hits[best] ? lane : best;
    }
    ray_row *row = &self->rays[slot];
    row->hit = hits[best];
    row->tmax = distances[best];
    if (self->horizons && is_opaque(self, row->hit))
        row->tmax = row->tmax < self->horizons[slot] ? BLOCKED : row->tmax;
}

INLINE void intersect_triangles(const traversal *self, uint32_t entry, members leaf,
                                uint32_t segments)
{
    uint32_t slot = self->queue->slots[entry];
    const float *f = self->queue->for_triangles[entry];
    triangle_ray flat = {v3_splat(f), v3_splat(f + 3), vsplat(f[6]), vsplat(f[7])};
    vtriangle triangles =
        triangle_of(leaf, segments, vsplat(segments ? self->batch->times[slot] : 0));
    v3 weights = corner_weights(&flat, triangles);
    vm pierced = vfirst_lanes(leaf.stride) & pierces(weights);
    if (!vany(pierced))
        return;
    vray ray = splat_ray(&self->rays[slot]);
    vu hits = hit_of(self, leaf);
    vf distances = triangle_distance(&ray, triangles, &hits);
    vm closer = pierced & wins(&ray, distances, hits);
    if (self->has_cutouts && vany(closer))
        closer = look_through(self, leaf, closer, weights,
                              vsplat(self->horizons ? self->horizons[slot] : 0), &distances);
    keep_nearest(self, slot, ray, closer, distances, hits);
}

INLINE void intersect_leaf(const traversal *self, uint32_t entry, uint32_t link)
{
    const lr_geometry *geometry = self->geometry;
    members leaf = leaf_at(self->tree, link);
    if (geometry->vertices) {
        intersect_triangles(self, entry, leaf, geometry->segments);
        return;
    }
    uint32_t slot = self->queue->slots[entry];
    vray ray = splat_ray(&self->rays[slot]);
    vm present = vfirst_lanes(leaf.stride);
    vu hits = hit_of(self, leaf);
    if (geometry->spheres) {
        vf time = vsplat(geometry->segments ? self->batch->times[slot] : 0);
        vf distances =
            sphere_distance(&ray, center_of(leaf, geometry->segments, time), radius_of(leaf));
        keep_nearest(self, slot, ray, present & is_closer(distances, ray.tmax), distances, hits);
        return;
    }
    const vray fixed = ray;
    vf distances = shape_of(geometry->kind)->leaf_distance(geometry, &fixed, leaf);
    keep_nearest(self, slot, ray, present & wins(&ray, distances, hits), distances, hits);
}

INLINE vm entered_children(const traversal *self, uint32_t entry, const float *node, vf *distances)
{
    const float *f = self->queue->for_boxes[entry];
    box_ray ray = {v3_splat(f), v3_splat(f + 3), v3_abs(v3_splat(f))};
    return enters_box(&ray, vsplat(self->rays[self->queue->slots[entry]].tmax),
                      box_of(children_of(node)), distances);
}

/* For a ray whose stack is full. Its boxes then overlap so much that order hardly matters. */
__attribute__((cold)) static void visit_all(const traversal *self, uint32_t entry, uint32_t link,
                                            uint32_t *scratch)
{
    if (link & LR_LINK_LEAF) {
        if (self->geometry)
            intersect_leaf(self, entry, link);
        else
            self->enter_instances(self, (uint32_t[]){instance_at(self->tree, link)}, true,
                                  spill(vsplat_u(self->queue->slots[entry])).at, 1, scratch);
        return;
    }
    const float *node = node_at(self->tree, link);
    vf unused;
    for (unsigned left = vbits(entered_children(self, entry, node, &unused)); left;)
        visit_all(self, entry, child_link(node, take_bit(&left)), scratch);
}

/* Tests each ray against its node's children. It goes on to the nearest, and stacks the others. */
INLINE void step_at_nodes(const traversal *self, turns *next, uint32_t *scratch)
{
    ray_queue *all = self->queue;
    size_t count = next->at_node.count;
    next->at_node.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t entry = next->at_node.entries[i], depth = all->depths[entry];
        size_t ahead = i + LOOKAHEAD < count ? i + LOOKAHEAD : i;
        prefetch_node(self->tree, all->links[next->at_node.entries[ahead]]);
        if (depth > STACK_SIZE - LANES) {
            visit_all(self, entry, all->links[entry], scratch);
            add_entry(&next->choosing, entry, true);
            continue;
        }
        const float *node = node_at(self->tree, all->links[entry]);
        node_stack *stack = &all->stacks[entry];
        vf distances;
        vm entered = entered_children(self, entry, node, &distances);
        distances = numbered(entered, distances);
        float nearest = vlowest(distances);
        vm others = entered & vless(vsplat(nearest), distances);
        uint32_t link = child_link(node, bits_at(&nearest) & (LANES - 1));
        vcompress((uint32_t *)stack->distances + depth, others, (vu)distances);
        all->depths[entry] =
            depth + (uint32_t)vcompress(stack->links + depth, others,
                                        (vu)field(children_of(node), LR_NODE_LINK));
        all->links[entry] = link;
        bool any = vany(entered);
        add_entry(&next->at_node, entry, any & !(link & LR_LINK_LEAF));
        add_entry(&next->at_leaf, entry, any & !!(link & LR_LINK_LEAF));
        add_entry(&next->choosing, entry, !any & !!depth);
    }
}

INLINE void step_at_leaves(const traversal *self, turns *next)
{
    bool is_plain = self->geometry->vertices && !self->geometry->segments;
    for (size_t i = 0; i < next->at_leaf.count; i++) {
        uint32_t entry = next->at_leaf.entries[i], link = self->queue->links[entry];
        size_t ahead = i + LOOKAHEAD < next->at_leaf.count ? i + LOOKAHEAD : i;
        prefetch_leaf(self->tree, self->queue->links[next->at_leaf.entries[ahead]]);
        if (is_plain)
            intersect_triangles(self, entry, leaf_at(self->tree, link), 0);
        else
            intersect_leaf(self, entry, link);
        add_entry(&next->choosing, entry, self->queue->depths[entry]);
    }
    next->at_leaf.count = 0;
}

/* Takes the rays that wait at instances of the first one's geometry into those, all together. A ray
 * that is queued twice goes once at a time. */
static void step_at_instances(const traversal *self, turns *next, uint32_t *scratch)
{
    const lr_instance *placed = self->batch->world->instances.items;
    ray_queue *all = self->queue;
    uint32_t slots[QUEUE_SIZE + LANES], instances[QUEUE_SIZE + LANES];
    uint32_t first = instance_at(self->tree, all->links[next->at_leaf.entries[0]]);
    uint64_t taken[SLOTS / 64 + 1] = {0};
    size_t count = 0, waiting = next->at_leaf.count;
    bool is_one = true;
    next->at_leaf.count = 0;
    for (size_t i = 0; i < waiting; i++) {
        uint32_t entry = next->at_leaf.entries[i], slot = all->slots[entry];
        uint32_t instance = instance_at(self->tree, all->links[entry]);
        bool goes = (placed[instance].geometry == placed[first].geometry) &
                    !(taken[slot / 64] >> slot % 64 & 1);
        taken[slot / 64] |= (uint64_t)goes << slot % 64;
        slots[count] = slot;
        instances[count] = instance;
        count += goes;
        is_one &= !goes | (instance == first);
        add_entry(&next->at_leaf, entry, !goes);
        add_entry(&next->choosing, entry, goes & !!all->depths[entry]);
    }
    pad_slots(slots, count);
    pad_slots(instances, count);
    self->enter_instances(self, instances, is_one, slots, count, scratch);
}

/* Each ray takes the nearest of the latest vector of children on its stack, or drops them all if
 * even that lies beyond its hit. */
INLINE void choose_children(const traversal *self, turns *next)
{
    ray_queue *all = self->queue;
    size_t count = next->choosing.count;
    next->choosing.count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t entry = next->choosing.entries[i], depth = all->depths[entry];
        uint32_t first = depth > LANES ? depth - LANES : 0;
        node_stack *stack = &all->stacks[entry];
        float nearest = vlowest(numbered(vfirst_lanes(depth), vload(stack->distances + first)));
        uint32_t place = first + (bits_at(&nearest) & (LANES - 1)), link = stack->links[place];
        bool ahead = nearest <= self->rays[all->slots[entry]].tmax * (1 + 96 * ROUNDING);
        stack->distances[place] = stack->distances[depth - 1];
        stack->links[place] = stack->links[depth - 1];
        all->depths[entry] = first + ((depth - 1 - first) & -(uint32_t)ahead);
        all->links[entry] = link;
        add_entry(&next->at_node, entry, ahead & !(link & LR_LINK_LEAF));
        add_entry(&next->at_leaf, entry, ahead & !!(link & LR_LINK_LEAF));
        add_entry(&next->choosing, entry, !ahead & !!first);
    }
}

void traverse_queued(const traversal *shared, uint32_t *scratch)
{
    const traversal copy = *shared, *self = &copy;
    ray_queue *all = self->queue;
    turns next;
    next.at_node.count = next.at_leaf.count = next.choosing.count = 0;
    prepare_rays(self);
    for (uint32_t entry = 0; entry < all->count; entry++) {
        add_entry(&next.at_node, entry, !(all->links[entry] & LR_LINK_LEAF));
        add_entry(&next.at_leaf, entry, all->links[entry] & LR_LINK_LEAF);
    }
    while (next.at_node.count + next.at_leaf.count + next.choosing.count) {
        step_at_nodes(self, &next, scratch);
        if (self->geometry)
            step_at_leaves(self, &next);
        else if (!next.at_node.count && !next.choosing.count &&
                 next.at_leaf.count) /* when all have arrived */
            step_at_instances(self, &next, scratch);
        choose_children(self, &next);
    }
    all->count = 0;
}
