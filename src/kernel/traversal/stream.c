/* Traversing a tree with a stream of rays: a node tests a vector of rays against each child's box
 * and lists those that enter; a leaf tests a vector of rays against each primitive. Camera rays go
 * in packets, whose bounds rule out most children and primitives beforehand. */
#include "kernel/traversal/packet.h"
#include "kernel/traversal/traversal.h"

enum {
    /* Fewer rays go on singly. */
    MIN_NODE_STREAM = LANES + LANES / 4,
    MIN_LEAF_STREAM = LANES / 2 + 1,
    LONGEST_UNPACKED = 512,
    PACKET_SIZE = 128,
    /* A packet that enters no more children than this takes all its rays into each, untested. */
    MAX_UNTESTED = 4
};

typedef struct {
    const uint32_t *slots;
    size_t count;
    packet *bounds; /* may be NULL */
    uint32_t *scratch;
} stream;

typedef enum { OF_SPHERES, OF_TRIANGLES, OF_PLAIN_TRIANGLES, OF_ROWS } leaf_kind;

INLINE void visit(const traversal *self, uint32_t link, stream rays);

INLINE vbox box_between(v3 least, v3 most, vf margin)
{
    vf half = vsplat(0.5F);
    margin = vfma(vmax(v3_size(least), v3_size(most)), vsplat(16 * ROUNDING), margin);
    return (vbox){v3_lerp(least, most, half),
                  v3_add_scaled(v3_grey(margin), v3_sub(most, least), half)};
}

INLINE vbox primitive_boxes(const lr_geometry *geometry, members leaf)
{
    if (geometry->kind == LR_GEOMETRY_TRIANGLES) {
        vtriangle t = corners_at(leaf, LR_LEAF_SHAPE);
        return box_between(v3_min(t.a, v3_min(t.b, t.c)), v3_max(t.a, v3_max(t.b, t.c)), vsplat(0));
    }
    v3 center = center_of(leaf, 0, vsplat(0)), least = center, most = center;
    for (uint32_t i = 0; i < geometry->segments; i++) {
        center = v3_add(center, move_of(leaf, i));
        least = v3_min(least, center);
        most = v3_max(most, center);
    }
    return box_between(least, most, vabs(radius_of(leaf)) * (1 + 16 * ROUNDING));
}

INLINE void keep_hits(vray *ray, vm closer, vf distance, vu hit)
{
    ray->tmax = vselect(closer, distance, ray->tmax);
    ray->hit = vselect_u(closer, hit, ray->hit);
}

INLINE void keep_chord(vray *ray, vm waiting, chord cut, vu hit)
{
    vf distance = chord_distance(cut);
    keep_hits(ray, waiting & is_closer(distance, ray->tmax), distance, hit);
}

/* Square roots are slow, and a line cuts few of a leaf's spheres. So each ray's chord waits until
 * some ray has a second, and one root serves for all. */
INLINE void intersect_spheres(const traversal *self, members leaf, unsigned chosen, vray *ray,
                              uint32_t segments, vf time)
{
    chord kept = {vsplat(0), vsplat(0)};
    vu hit = vsplat_u(0);
    vm waiting = vno_lanes();
    while (chosen) {
        members sphere = only(leaf, take_bit(&chosen));
        chord cut = chord_of(ray, center_of(sphere, segments, time), radius_of(sphere));
        vm cuts = vless_equal(vsplat(0), cut.half_squared);
        if (vany(cuts & waiting)) {
            keep_chord(ray, waiting, kept, hit);
            waiting = vno_lanes();
        }
        kept = (chord){vselect(cuts, cut.middle, kept.middle),
                       vselect(cuts, cut.half_squared, kept.half_squared)};
        hit = vselect_u(cuts, hit_of(self, sphere), hit);
        waiting |= cuts;
    }
    keep_chord(ray, waiting, kept, hit);
}

INLINE void intersect_triangles(const traversal *self, members leaf, unsigned chosen, vray *ray,
                                const uint32_t *slots, uint32_t segments, vf time)
{
    triangle_ray flat = prepare_for_triangles(ray);
    while (chosen) {
        members one = only(leaf, take_bit(&chosen));
        vtriangle triangle = triangle_of(one, segments, time);
        v3 weights = corner_weights(&flat, triangle);
        vm pierced = pierces(weights);
        if (!vany(pierced))
            continue;
        vu hit = hit_of(self, one);
        vf distance = triangle_distance(ray, triangle, &hit);
        vm closer = pierced & wins(ray, distance, hit);
        if (self->has_cutouts && vany(closer))
            closer = look_through(
                self, one, closer, weights,
                self->horizons ? vgather(self->horizons, vload_u(slots)) : vsplat(0), &distance);
        keep_hits(ray, closer, distance, hit);
    }
}

/* A leaf's triangles, one to a lane. */
typedef struct {
    v3 corner, normal;
    vu hit;
    unsigned fans; /* those that share their first edge with the last of the one before */
} leaf_planes;

INLINE vm is_same_point(v3 a, v3 b)
{
    return vsame((vu)a.x, (vu)b.x) & vsame((vu)a.y, (vu)b.y) & vsame((vu)a.z, (vu)b.z);
}

INLINE v3 v3_permute(v3 a, vu lane)
{
    return (v3){vpermute(a.x, lane), vpermute(a.y, lane), vpermute(a.z, lane)};
}

INLINE leaf_planes planes_of(const traversal *self, members leaf, unsigned chosen)
{
    vtriangle all = corners_at(leaf, LR_LEAF_SHAPE);
    vu before = vlane_numbers() - 1;
    vm fans = is_same_point(all.a, v3_permute(all.a, before)) &
              is_same_point(all.b, v3_permute(all.c, before));
    return (leaf_planes){all.a, triangle_normal(all), hit_of(self, leaf),
                         vbits(fans) & chosen << 1};
}

/* For each ray, a bit for each of the chosen triangles that its line pierces. */
INLINE vu pierced_triangles(members leaf, unsigned chosen, unsigned fans, const vray *ray)
{
    triangle_ray flat = prepare_for_triangles(ray);
    vu pierced = vsplat_u(0);
    vpair a = {0}, b, c = {0};
    while (chosen) {
        unsigned member = take_bit(&chosen);
        vtriangle t = corners_at(only(leaf, member), LR_LEAF_SHAPE);
        if (fans >> member & 1) {
            b = c;
        } else {
            a = flatten(&flat, t.a);
            b = flatten(&flat, t.b);
        }
        c = flatten(&flat, t.c);
        pierced |= flag_if(pierces(flat_weights(a, b, c)), 1U << member);
    }
    return pierced;
}

/* With no motion and no cut-outs. A line pierces few of a leaf's triangles, so each ray then finds
 * the distance to its own first, its own second, and so on. */
INLINE void intersect_plain_triangles(members leaf, const leaf_planes *planes, unsigned chosen,
                                      vray *ray)
{
    vu left = pierced_triangles(leaf, chosen, planes->fans, ray);
    for (vm some; vany(some = ~vis(left, 0)); left &= left - 1) {
        vu member = ((vu)vto_float(left & -left) >> 23) - 127; /* the exponent */
        vu hit = (vu)vpermute((vf)planes->hit, member);
        vf distance = plane_distance(ray, v3_permute(planes->corner, member),
                                     v3_permute(planes->normal, member), &hit);
        keep_hits(ray, some & wins(ray, distance, hit), distance, hit);
    }
}

INLINE void intersect_rows(const traversal *self, members leaf, unsigned chosen, vray *ray)
{
    const shape_class *shape = shape_of(self->geometry->kind);
    const vray fixed = *ray;
    while (chosen) {
        members one = only(leaf, take_bit(&chosen));
        vf distance = shape->leaf_distance(self->geometry, &fixed, one);
        keep_hits(ray, wins(ray, distance, hit_of(self, one)), distance, hit_of(self, one));
    }
}

/* Ends the search of shadow rays that have just met something opaque. */
INLINE void stop_blocked(const traversal *self, const uint32_t *slots, vm found, vray *ray)
{
    vm blocked = found & vless(ray->tmax, vgather(self->horizons, vload_u(slots)));
    if (!self->geometry->is_opaque) {
        indices hits = spill(ray->hit), opaque = {0};
        for (unsigned lanes = vbits(blocked); lanes;) {
            unsigned lane = take_bit(&lanes);
            opaque.at[lane] = is_opaque(self, hits.at[lane]);
        }
        blocked = vis(vload_u(opaque.at), 1);
    }
    ray->tmax = vselect(blocked, vsplat(BLOCKED), ray->tmax);
}

/* Gives the rays' farthest tmax. Called with a constant `kind` and `segments`, each use keeps only
 * its own test, and the rays stay in registers. */
INLINE vf intersect_leaf(const traversal *shared, members leaf, unsigned chosen, stream rays,
                         leaf_kind kind, uint32_t segments)
{
    const traversal copy = *shared, *self = &copy;
    vf farthest = vsplat(0);
    leaf_planes planes =
        kind == OF_PLAIN_TRIANGLES ? planes_of(self, leaf, chosen) : (leaf_planes){0};
    for (const uint32_t *slots = rays.slots; slots < rays.slots + rays.count; slots += LANES) {
        vray ray = load_rays(self->rays, slots);
        vf time = segments ? load_times(self->batch, slots) : vsplat(0);
        vu before = ray.hit;
        if (kind == OF_SPHERES)
            intersect_spheres(self, leaf, chosen, &ray, segments, time);
        else if (kind == OF_PLAIN_TRIANGLES)
            intersect_plain_triangles(leaf, &planes, chosen, &ray);
        else if (kind == OF_ROWS)
            intersect_rows(self, leaf, chosen, &ray);
        else
            intersect_triangles(self, leaf, chosen, &ray, slots, segments, time);
        vm found = ~vsame(before, ray.hit);
        if (vany(found)) {
            if (self->horizons && !self->has_cutouts)
                stop_blocked(self, slots, found, &ray);
            store_hits(self->rays, slots, ray);
        }
        farthest = vmax(farthest, ray.tmax);
    }
    return farthest;
}

static void visit_leaf(const traversal *self, uint32_t link, const uint32_t *slots, size_t count,
                       packet *bounds)
{
    stream rays = {slots, count, bounds, NULL};
    const lr_geometry *geometry = self->geometry;
    members leaf = leaf_at(self->tree, link);
    unsigned chosen = (1U << leaf.stride) - 1;
    vf unused, farthest;
    if (rays.bounds && (geometry->spheres || (geometry->vertices && !geometry->segments)))
        chosen &= vbits(packet_enters_box(rays.bounds, primitive_boxes(geometry, leaf), &unused));
    if (!chosen)
        return;
    leaf_kind kind = geometry->spheres ? OF_SPHERES : geometry->rows ? OF_ROWS : OF_TRIANGLES;
    if (geometry->segments || kind == OF_ROWS || self->has_cutouts)
        farthest = intersect_leaf(self, leaf, chosen, rays, kind, geometry->segments);
    else if (kind == OF_SPHERES)
        farthest = intersect_leaf(self, leaf, chosen, rays, OF_SPHERES, 0);
    else
        farthest = intersect_leaf(self, leaf, chosen, rays, OF_PLAIN_TRIANGLES, 0);
    if (rays.bounds && rays.bounds->count == rays.count)
        rays.bounds->tmax = vhighest(farthest);
}

/* Each child's rays, as a stretch of the scratch space. */
typedef struct {
    uint32_t *starts[LANES], *ends[LANES];
    uint32_t *rest;
} child_lists;

/* Lists the rays that enter each chosen child, and gives their counts. */
INLINE vu sort_into_children(const traversal *self, const float *node, unsigned chosen, stream rays,
                             child_lists *lists)
{
    size_t stride = (rays.count + LANES) | 1; /* odd, so that the lists' ends share no cache set */
    UNROLLED for (size_t child = 0; child < LANES; child++) lists->starts[child] =
        lists->ends[child] = rays.scratch + child * stride;
    lists->rest = rays.scratch + LANES * stride;
    for (size_t i = 0; i < rays.count; i += LANES) {
        vray ray = load_rays(self->rays, rays.slots + i);
        box_ray prepared = prepare_for_boxes(self->tree, &ray);
        vf tmax = vselect(vfirst_lanes(rays.count - i), ray.tmax, vsplat(-1)), unused;
        vu slots = vload_u(rays.slots + i);
        for (unsigned left = chosen; left;) {
            size_t child = take_bit(&left);
            vm enters =
                enters_box(&prepared, tmax, box_of(only(children_of(node), child)), &unused);
            uint32_t *end = lists->ends[child];
            lists->ends[child] = end + vcompress(end, enters, slots);
        }
    }
    vu counts;
    UNROLLED for (size_t child = 0; child < LANES; child++) counts[child] =
        (uint32_t)(lists->ends[child] - lists->starts[child]);
    return counts;
}

/* Closes the gaps between long lists, or a few levels of them would use up the scratch space. */
static void pack_lists(child_lists *lists)
{
    lists->rest = lists->starts[0];
    for (size_t child = 0; child < LANES; child++) {
        size_t count = (size_t)(lists->ends[child] - lists->starts[child]);
        lists->starts[child] = memmove(lists->rest, lists->starts[child], count * sizeof(uint32_t));
        lists->ends[child] = lists->rest + count;
        lists->rest += count + LANES;
    }
}

/* Rays of one batch start near each other, so one origin orders the children for all. */
INLINE vf distances_from(const lr_tree *tree, const ray_row *ray, vbox boxes)
{
    v3 origin = in_axes_of(tree, v3_splat(ray->origin));
    v3 gap = v3_sub(v3_abs(v3_sub(boxes.center, origin)), boxes.half_extent);
    gap = v3_max(gap, v3_zero());
    return vclamp(v3_dot(gap, gap), TINY, 1e37F);
}

/* Any blocker ends a shadow ray. A leaf that many enter is most likely a wall, so it goes first. */
INLINE vf walls_first(const float *node, vu counts, vf distances)
{
    vm is_leaf = vhas((vu)field(children_of(node), LR_NODE_LINK), LR_LINK_LEAF);
    return vselect(is_leaf, ((float)SLOTS - vto_float(counts)) * 1e-30F, distances + 1e-20F);
}

/* The stream comes in parts, which fit in registers. */
static void visit_node(const traversal *self, uint32_t link, const uint32_t *slots, size_t count,
                       packet *bounds, uint32_t *scratch)
{
    stream rays = {slots, count, bounds, scratch};
    const float *node = node_at(self->tree, link);
    vbox boxes = box_of(children_of(node));
    vm entered = vpositive(boxes.half_extent.x);
    vf distances = distances_from(self->tree, &self->rays[rays.slots[rays.count / 2]], boxes);
    if (rays.bounds)
        entered &= packet_enters_box(rays.bounds, boxes, &distances);
    bool sorted = !rays.bounds || __builtin_popcount(vbits(entered)) > MAX_UNTESTED;
    child_lists lists;
    lists.rest = rays.scratch;
    if (sorted) {
        vu counts = sort_into_children(self, node, vbits(entered), rays, &lists);
        entered = ~vis(counts, 0);
        if (self->horizons)
            distances = walls_first(node, counts, distances);
        if (rays.count > LONGEST_UNPACKED)
            pack_lists(&lists);
    }
    distances = numbered(entered, distances);
    for (unsigned left = vbits(entered); left; left &= left - 1) {
        unsigned child;
        float distance = take_nearest(&distances, &child);
        if (rays.bounds && distance > rays.bounds->tmax * (1 + 96 * ROUNDING))
            break;
        stream next = rays;
        if (sorted) {
            next = (stream){lists.starts[child], (size_t)(lists.ends[child] - lists.starts[child]),
                            rays.bounds, lists.rest};
            pad_slots(lists.starts[child], next.count);
        }
        visit(self, child_link(node, child), next);
    }
}

INLINE void enqueue(const traversal *self, uint32_t link, stream rays)
{
    ray_queue *waiting = self->queue;
    if (!(link & LR_LINK_LEAF))
        prefetch_node(self->tree, link);
    else if (self->geometry)
        prefetch_leaf(self->tree, link);
    for (size_t i = 0; i < rays.count; i += LANES) {
        size_t count = rays.count - i < LANES ? rays.count - i : LANES;
        if (waiting->count + count > QUEUE_SIZE)
            traverse_queued(self, rays.scratch);
        vstore_u(waiting->slots + waiting->count, vload_u(rays.slots + i));
        vstore_u(waiting->links + waiting->count, vsplat_u(link));
        waiting->count += count;
    }
}

INLINE void visit(const traversal *self, uint32_t link, stream rays)
{
    size_t room = (size_t)(self->batch->traversal.streams + STREAM_SCRATCH - rays.scratch);
    if (rays.count < (link & LR_LINK_LEAF ? MIN_LEAF_STREAM : MIN_NODE_STREAM) ||
        room < LANES * (rays.count + LANES + 1))
        enqueue(self, link, rays);
    else if (!(link & LR_LINK_LEAF))
        visit_node(self, link, rays.slots, rays.count, rays.bounds, rays.scratch);
    else if (self->geometry)
        visit_leaf(self, link, rays.slots, rays.count, rays.bounds);
    else
        self->enter_instances(self, (uint32_t[]){instance_at(self->tree, link)}, true, rays.slots,
                              rays.count, rays.scratch);
}

void traverse_tree(const traversal *self, const uint32_t *slots, size_t count, uint32_t *scratch)
{
    uint32_t root = self->tree->root;
    self->queue->count = 0;
    if (!self->coherent || !self->geometry || self->tree->is_turned || root & LR_LINK_LEAF ||
        count < LANES) {
        visit(self, root, (stream){slots, count, NULL, scratch});
    } else {
        for (size_t i = 0; i < count; i += PACKET_SIZE) {
            packet bounds = bound_rays(self->rays, slots + i,
                                       count - i < PACKET_SIZE ? count - i : PACKET_SIZE);
            visit(self, root, (stream){slots + i, bounds.count, &bounds, scratch});
        }
    }
    if (self->queue->count)
        traverse_queued(self, scratch);
}
