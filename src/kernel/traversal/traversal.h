/* What stream and single-ray traversal share. */
#ifndef LR_KERNEL_TRAVERSAL_TRAVERSAL_H
#define LR_KERNEL_TRAVERSAL_TRAVERSAL_H

#include "kernel/batch.h"
#include "kernel/shapes/sphere.h"
#include "kernel/shapes/triangle.h"
#include "kernel/traversal/box.h"

typedef struct traversal traversal;

struct traversal {
    lr_batch *batch;
    ray_bank *bank;
    ray_row *rays;
    ray_queue *queue;
    const lr_tree *tree;
    const lr_geometry *geometry; /* NULL in the tree of instances */
    uint32_t id_to_hit;          /* added to a leaf's id */
    bool coherent;               /* the rays come from the camera, in order */
    /* For a leaf of the tree of instances. */
    void (*enter_instance)(const traversal *from, uint32_t instance, const uint32_t *slots,
                           size_t count, uint32_t *scratch);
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

/* Asks for as many cache lines as a node has, spread over a node or a leaf. */
INLINE void prefetch_child(const lr_tree *tree, uint32_t link)
{
    enum { NODE_FLOATS = LR_NODE_FIELDS * LANES, LINES = (NODE_FLOATS + 15) / 16 };
    uintptr_t is_leaf = -(uintptr_t)(link >> 31);
    uintptr_t start = ((uintptr_t)leaf_at(tree, link).first & is_leaf) |
                      ((uintptr_t)node_at(tree, link) & ~is_leaf);
    size_t step =
        ((lr_leaf_size(link) * tree->fields * 4 / (LINES - 1)) & is_leaf) | (64 & ~is_leaf);
    UNROLLED for (size_t i = 0; i < LINES; i++) __builtin_prefetch((const char *)start + i * step);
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

/* Coplanar triangles tie. The earlier one wins, so that the order of traversal does not matter. */
INLINE vm triangle_wins(const vray *ray, vf distance, vu hit)
{
    vm earlier = vless_i((vi)(hit ^ 0x80000000U), (vi)(ray->hit ^ 0x80000000U));
    return is_closer(distance, ray->tmax) | (vsame((vu)distance, (vu)ray->tmax) & earlier);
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
