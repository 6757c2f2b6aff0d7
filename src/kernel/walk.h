/* What the ways of walking a tree share. */
#ifndef LR_KERNEL_WALK_H
#define LR_KERNEL_WALK_H

#include "kernel/intersect.h"
#include "kernel/track.h"

typedef struct {
    lr_batch *batch;
    ray_bank *bank;
    ray_row *rays;
    swarm *swarm;
    const lr_tree *tree;
    const lr_geometry *geometry; /* NULL in the tree of instances */
    uint32_t id_to_hit;          /* added to a leaf's id */
    bool coherent;               /* the rays come from the camera, in order */
} walk;

/* All take padded slots, and `scratch`, the first free place in batch->streams. */
void walk_tree(const walk *self, const uint32_t *slots, size_t count, uint32_t *scratch)
    PER_ISA(walk_tree);
void release_swarm(const walk *shared, uint32_t *scratch) PER_ISA(release_swarm);
void enter_instance(const walk *from, uint32_t instance, const uint32_t *slots, size_t count,
                    uint32_t *scratch) PER_ISA(enter_instance);

INLINE unsigned take_bit(unsigned *bits)
{
    unsigned lowest = (unsigned)__builtin_ctz(*bits);
    *bits &= *bits - 1;
    return lowest;
}

INLINE uint32_t bits_at(const float *place)
{
    uint32_t bits;
    memcpy(&bits, place, sizeof bits);
    return bits;
}

INLINE const float *node_at(const lr_tree *tree, uint32_t link)
{
    return tree->nodes + (size_t)link * (LR_NODE_FIELDS * LANES);
}

INLINE uint32_t child_link(const float *node, unsigned child)
{
    return bits_at(node + (size_t)LR_NODE_LINK * LANES + child);
}

/* Fields of a node or leaf, `stride` apart: of one member in every lane, or of each in its own. */
typedef struct {
    const float *first;
    size_t stride;
    bool one;
} members;

INLINE vf field(members from, size_t index)
{
    const float *place = from.first + index * from.stride;
    return from.one ? vsplat(*place) : vload(place);
}

INLINE v3 field3(members from, size_t index)
{
    return (v3){field(from, index), field(from, index + 1), field(from, index + 2)};
}

INLINE members only(members from, size_t member)
{
    return (members){from.first + member, from.stride, true};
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
    return (vbox){field3(children, LR_NODE_CENTER), field3(children, LR_NODE_REACH)};
}

INLINE vtriangle triangle_of(members leaf)
{
    return (vtriangle){field3(leaf, LR_LEAF_SHAPE), field3(leaf, LR_LEAF_SHAPE + 3),
                       field3(leaf, LR_LEAF_SHAPE + 6)};
}

INLINE vf radius_of(members leaf)
{
    return field(leaf, LR_LEAF_SHAPE + 3);
}

INLINE v3 move_of(members leaf, uint32_t segment)
{
    return field3(leaf, LR_SPHERE_FIELDS + 3 * (size_t)segment);
}

INLINE v3 center_of(members leaf, uint32_t segments, vf time)
{
    v3 center = field3(leaf, LR_LEAF_SHAPE);
    for (uint32_t i = 0; i < segments; i++)
        center = v3_add_scaled(center, move_of(leaf, i), segment_progress(time, i, segments));
    return center;
}

INLINE vu hit_of(const walk *self, members leaf)
{
    return (vu)field(leaf, LR_LEAF_ID) + self->id_to_hit;
}

INLINE uint32_t instance_at(const lr_tree *tree, uint32_t link)
{
    return bits_at(leaf_at(tree, link).first) - LR_LEAF_ID_MARK;
}

/* Coplanar triangles tie. The earlier one wins, so that the order of the walk does not matter. */
INLINE vm triangle_wins(const vray *ray, vf distance, vu hit)
{
    vm earlier = vless_i((vi)(hit ^ 0x80000000U), (vi)(ray->hit ^ 0x80000000U));
    return is_closer(distance, ray->limit) | (vsame((vu)distance, (vu)ray->limit) & earlier);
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
