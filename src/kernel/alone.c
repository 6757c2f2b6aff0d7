/* Walking a tree with one ray, against a vector of boxes or primitives, nearest child first. */
#include "kernel/walk.h"

typedef struct {
    uint32_t link;
    float distance;
} pending;

INLINE vray splat_ray(const ray_row *row)
{
    return (vray){v3_splat(row->origin), v3_splat(row->direction), vsplat(row->limit),
                  vsplat_u(row->hit)};
}

INLINE void keep_nearest(const walk *self, members leaf, vm closer, vf distances, ray_row *row)
{
    if (!vany(closer))
        return;
    distances = vselect(closer, distances, vsplat(INFINITY));
    row->limit = vlowest(distances);
    row->hit = MISS;
    for (unsigned ties = vbits(vless_equal(distances, vsplat(row->limit))); ties;
         ties &= ties - 1) {
        uint32_t hit = bits_at(leaf.first + __builtin_ctz(ties)) + self->id_to_hit;
        row->hit = hit < row->hit ? hit : row->hit;
    }
}

INLINE void meet_leaf(const walk *self, uint32_t link, uint32_t slot, uint32_t *scratch)
{
    const lr_geometry *geometry = self->geometry;
    if (!geometry) {
        enter_instance(self, instance_at(self->tree, link), spill(vsplat_u(slot)).at, 1, scratch);
        return;
    }
    ray_row *row = &self->rays[slot];
    vray ray = splat_ray(row);
    members leaf = leaf_at(self->tree, link);
    vm present = vfirst_lanes(leaf.stride);
    if (geometry->kind == LR_GEOMETRY_SPHERES) {
        vf time = vsplat(geometry->segments ? self->batch->times[slot] : 0);
        vf distances =
            sphere_distance(&ray, center_of(leaf, geometry->segments, time), radius_of(leaf));
        keep_nearest(self, leaf, present & is_closer(distances, ray.limit), distances, row);
        return;
    }
    triangle_ray flat = prepare_for_triangles(&ray);
    present &= pierces(&flat, triangle_of(leaf));
    if (vany(present)) {
        vf distances = triangle_distance(&ray, triangle_of(leaf));
        keep_nearest(self, leaf, present & triangle_wins(&ray, distances, hit_of(self, leaf)),
                     distances, row);
    }
}

/* Pushes the entered children so that the nearest is on top. */
INLINE pending *push_children(pending *top, const float *node, unsigned entered, vf distances)
{
    const pending *bottom = top;
    for (; entered; entered &= entered - 1) {
        unsigned child = (unsigned)__builtin_ctz(entered);
        pending added = {child_link(node, child), distances[child]}, *place = top++;
        for (; place > bottom && place[-1].distance < added.distance; place--)
            *place = place[-1];
        *place = added;
    }
    return top;
}

void walk_alone(const walk *self, uint32_t link, uint32_t slot, uint32_t *scratch)
{
    const ray_row *row = &self->rays[slot];
    vray ray = splat_ray(row);
    box_ray prepared = prepare_for_boxes(&ray);
    pending stack[LR_BVH_MAX_DEPTH * LANES], *top = stack;
    for (;;) {
        if (link & LR_LINK_LEAF) {
            meet_leaf(self, link, slot, scratch);
        } else {
            const float *node = node_at(self->tree, link);
            vf distances;
            unsigned entered = vbits(
                enters_box(&prepared, vsplat(row->limit), box_of(children_of(node)), &distances));
            if (entered && !(entered & (entered - 1))) {
                link = child_link(node, (unsigned)__builtin_ctz(entered));
                continue;
            }
            top = push_children(top, node, entered, distances);
        }
        do {
            if (top == stack)
                return;
        } while ((--top)->distance > row->limit * (1 + 16 * ROUNDING));
        link = top->link;
    }
}
