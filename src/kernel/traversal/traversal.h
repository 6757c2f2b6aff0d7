/* What stream and single-ray traversal share. */
#ifndef LR_KERNEL_TRAVERSAL_TRAVERSAL_H
#define LR_KERNEL_TRAVERSAL_TRAVERSAL_H

#include "kernel/batch.h"
#include "kernel/shapes/sphere.h"
#include "kernel/shapes/triangle.h"
#include "kernel/traversal/box.h"
#include "kernel/traversal/cutout.h"

typedef struct traversal traversal;

struct traversal {
    lr_batch *batch;
    ray_bank *bank;
    ray_row *rays;
    const float *horizons; /* for shadow rays; see ray_bank */
    uint32_t depth;        /* the transforms that the rays have been through */
    ray_queue *queue;
    const lr_tree *tree;
    const lr_geometry *geometry; /* NULL in the tree of instances */
    uint32_t id_to_hit;          /* added to a leaf's id */
    bool has_cutouts;            /* the geometry may have, and the rays look through them */
    bool coherent;               /* the rays come from the camera, in order */
    /* For leaves of a tree of instances: one for all rays, or one each, all of one geometry. */
    void (*enter_instances)(const traversal *from, const uint32_t *instances, bool is_one,
                            const uint32_t *slots, size_t count, uint32_t *scratch);
};

/* All take padded slots, and `scratch`, the first free place in batch->traversal.streams. */
void traverse_tree(const traversal *self, const uint32_t *slots, size_t count, uint32_t *scratch)
    PER_ISA(traverse_tree);
void traverse_queued(const traversal *shared, uint32_t *scratch) PER_ISA(traverse_queued);

INLINE unsigned take_bit(unsigned *bits)
{
    unsigned lowest = (unsigned)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lowest;
}

INLINE const float *node_at(const lr_tree *tree, uint32_t link)
{
    return tree->nodes + (size_t)link * (LR_NODE_FIELDS * LANES);
}

INLINE uint32_t child_link(const float *node, unsigned child)
{
    return bits_at(node + (size_t)LR_NODE_LINK * LANES + child);
}

INLINE members children_of(const float *node)
{
    return (members){node, LANES, false};
}

INLINE members leaf_at(const lr_tree *tree, uint32_t link)
{
    return (members){tree->leaves + lr_leaf_first(link) * tree->fields, lr_leaf_size(link), false};
}

INLINE void prefetch_lines(const float *start, size_t floats)
{
    UNROLLED for (size_t i = 0; i < floats; i += 16) __builtin_prefetch(start + i);
}

INLINE void prefetch_node(const lr_tree *tree, uint32_t link)
{
    prefetch_lines(node_at(tree, link), (size_t)LR_NODE_FIELDS * LANES);
}

/* As much as a typical leaf of triangles takes, since a loop of varying length is mispredicted. */
INLINE void prefetch_leaf(const lr_tree *tree, uint32_t link)
{
    prefetch_lines(leaf_at(tree, link).first, (size_t)LR_TRIANGLE_FIELDS * (LANES * 5 / 8) + 15);
}

INLINE vbox box_of(members children)
{
    return (vbox){field3(children, LR_NODE_CENTER), field3(children, LR_NODE_HALF_EXTENT)};
}

INLINE vu hit_of(const traversal *self, members leaf)
{
    return (vu)field(leaf, LR_LEAF_ID) + self->id_to_hit;
}

INLINE uint32_t instance_at(const lr_tree *tree, uint32_t link)
{
    return bits_at(leaf_at(tree, link).first) - LR_LEAF_ID_MARK;
}

/* Hits that are no farther apart than this, such as a decal's and its floor's, are a tie. */
INLINE vf tie_distance(const vray *ray)
{
    return (ray->tmax + v3_size(ray->origin)) * (12 * ROUNDING);
}

/* A tie goes to the lesser hit, so that the order of traversal does not matter. */
INLINE vm wins(const vray *ray, vf distance, vu hit)
{
    vm lesser = vless_i((vi)(hit ^ 0x80000000U), (vi)(ray->hit ^ 0x80000000U));
    vf tie = tie_distance(ray);
    return is_closer(distance, ray->tmax + vselect(lesser, tie, -tie));
}

/* Whether a shadow ray's search can end at this hit, in the geometry that is being traversed. */
INLINE bool is_opaque(const traversal *self, uint32_t hit)
{
    const lr_geometry *geometry = self->geometry;
    if (geometry->is_opaque || geometry->material == LR_NO_INDEX)
        return geometry->is_opaque;
    return !(
        lr_material_of(self->batch->world->material_table, geometry, hit & HIT_PRIMITIVE)->traits &
        LR_TRAIT_PASSABLE);
}

INLINE vm lanes_of(unsigned bits)
{
    return ~vis(vsplat_u(bits) & vsplat_u(1) << vlane_numbers(), 0);
}

/* Of the `closer` hits on the triangles of a leaf, leaves out those that fall in a cut-out's holes,
 * and blocks the shadow rays, with these horizons, that fall on its solid parts. */
INLINE vm look_through(const traversal *self, members leaf, vm closer, v3 weights, vf horizons,
                       vf *distances)
{
    unsigned clear = 0, solid = 0;
    for (unsigned left = vbits(closer), lanes; left; left &= ~lanes) {
        unsigned member = leaf.one ? 0 : (unsigned)__builtin_ctz(left);
        lanes = leaf.one ? left : 1U << member;
        look_up_coverage(self->batch->world, self->geometry,
                         bits_at(leaf.first + member) - LR_LEAF_ID_MARK, weights, lanes, &clear,
                         &solid);
    }
    *distances =
        vselect(lanes_of(solid) & vless(*distances, horizons), vsplat(BLOCKED), *distances);
    return closer & ~lanes_of(clear);
}

/* Distances with their lane numbers in the lowest bits, so that the least tells its lane. */
INLINE vf numbered(vm chosen, vf distance)
{
    return vselect(chosen, (vf)(((vu)distance & ~(LANES - 1U)) | vlane_numbers()),
                   vsplat(INFINITY));
}

/* Takes out the least of numbered distances. */
INLINE float take_nearest(vf *distances, unsigned *lane)
{
    float nearest = vlowest(*distances);
    *lane = bits_at(&nearest) & (LANES - 1);
    *distances = vselect(vless(vsplat(nearest), *distances), *distances, vsplat(INFINITY));
    return nearest;
}

#endif
