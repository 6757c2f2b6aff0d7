#include "accel/bvh.h"

#include "accel/collapse.h"
#include "base/error.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "base/vec3.h"

#include <assert.h>

/* Larger clusters are divided greedily, which takes no memory. Near the leaves that would leave
 * nodes part empty, so smaller ones become binary trees, which are then collapsed. */
enum { COLLAPSE_SIZE = 16384 };
/* A tree over more boxes than this is cut into about BRANCH_COUNT branches, built in parallel. */
enum { PARALLEL_SIZE = 20000, BRANCH_COUNT = 12 };

typedef LR_ARRAY(float) node_array;

typedef struct {
    lr_cluster cluster;
    int depth;
    size_t child_at; /* its place in the trunk's nodes */
    node_array nodes;
} branch;

typedef struct {
    lr_box *boxes;
    lr_bvh_shape shape;
    const atomic_bool *cancel;
    size_t node_floats, branch_size;
    node_array trunk;
    LR_ARRAY(branch) branches;
} builder;

lr_box lr_box_from_bounds(lr_bounds bounds, uint32_t id)
{
    lr_box box = {.id = id};
    vec3_to_floats(bounds.min, box.min);
    vec3_to_floats(bounds.max, box.max);
    return box;
}

static uint32_t leaf_link(size_t first, size_t count)
{
    return LR_LINK_LEAF | (uint32_t)(count - 1) << LR_LINK_FIRST_BITS | (uint32_t)first;
}

/* The largest cluster that can be split, or -1. */
static int next_to_split(const builder *self, const lr_cluster *children, int count)
{
    int chosen = -1;
    float largest = -1;
    for (int i = 0; i < count; i++) {
        float area = lr_extent_area(children[i].bounds);
        if (children[i].count > self->shape.leaf_size && area > largest) {
            chosen = i;
            largest = area;
        }
    }
    return chosen;
}

static size_t divide(const builder *self, const lr_cluster *whole, int depth, lr_cluster *children)
{
    int count = 1;
    children[0] = *whole;
    while (count < self->shape.width && !lr_cancelled(self->cancel)) {
        int chosen = next_to_split(self, children, count);
        if (chosen < 0)
            break;
        lr_cluster halves[2];
        lr_split(self->boxes, &children[chosen], depth, halves);
        children[chosen] = halves[0];
        children[count++] = halves[1];
    }
    return (size_t)count;
}

/* Sorts the ids, so that ties go to the earlier, and drops repeats, which are pieces of one. */
static uint32_t add_leaf(const builder *self, size_t first, size_t count)
{
    lr_box *boxes = self->boxes + first;
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        uint32_t id = boxes[i].id;
        size_t place = 0;
        for (size_t j = 0; j < kept; j++)
            place += boxes[j].id < id;
        if (place < kept && boxes[place].id == id)
            continue;
        for (size_t j = kept++; j > place; j--)
            boxes[j].id = boxes[j - 1].id;
        boxes[place].id = id;
    }
    return leaf_link(first, kept);
}

/* Appends a node with no children. */
static bool open_node(const builder *self, node_array *nodes, lr_error *error)
{
    size_t width = (size_t)self->shape.width;
    if (lr_cancelled(self->cancel))
        return lr_fail_cancelled(error);
    if (!lr_keep_going(error) || !lr_array_reserve(nodes, self->node_floats, error))
        return false;
    assert(nodes->items);
    lr_clear_node(nodes->items + nodes->count, width);
    nodes->count += self->node_floats;
    return true;
}

/* Appends the node that stands for a node of the binary tree, then those below it. */
static bool add_collapsed(builder *self, node_array *nodes, const lr_binary_tree *tree,
                          const lr_binary_node *top, lr_error *error)
{
    size_t width = (size_t)self->shape.width, at = nodes->count;
    const lr_binary_node *children[LR_BVH_MAX_WIDTH];
    size_t count = lr_collapsed_children(tree, top, children);
    if (!open_node(self, nodes, error))
        return false;
    assert(nodes->items);
    for (size_t i = 0; i < count; i++) {
        const lr_binary_node *child = children[i];
        lr_set_child_box(nodes->items + at + i, width, child->bounds);
        lr_set_child_link(nodes->items + at + i, width,
                          child->is_leaf ? add_leaf(self, child->first, child->count)
                                         : (uint32_t)(nodes->count / self->node_floats));
        if (!child->is_leaf && !add_collapsed(self, nodes, tree, child, error))
            return false;
    }
    return true;
}

/* Appends the cluster's node, then those below it. The trunk leaves its branches for later. */
static bool add_node(builder *self, node_array *nodes, const lr_cluster *whole, int depth,
                     lr_error *error)
{
    if (whole->count <= COLLAPSE_SIZE) {
        lr_binary_tree tree = {.boxes = self->boxes, .shape = self->shape};
        bool added = lr_build_binary_tree(&tree, whole, depth, error);
        if (added) {
            lr_plan_collapse(&tree);
            added = add_collapsed(self, nodes, &tree, tree.nodes.items, error);
        }
        free(tree.nodes.items);
        return added;
    }
    size_t width = (size_t)self->shape.width, at = nodes->count;
    lr_cluster children[LR_BVH_MAX_WIDTH];
    size_t count = divide(self, whole, depth, children);
    if (!open_node(self, nodes, error))
        return false;
    assert(nodes->items);
    for (size_t i = 0; i < count; i++) {
        const lr_cluster *child = &children[i];
        lr_set_child_box(nodes->items + at + i, width, child->bounds);
        if (child->count <= self->shape.leaf_size) {
            lr_set_child_link(nodes->items + at + i, width,
                              add_leaf(self, child->first, child->count));
        } else if (nodes == &self->trunk && child->count <= self->branch_size) {
            branch later = {.cluster = *child, .depth = depth + 1, .child_at = at + i};
            if (!lr_array_push(&self->branches, later, error))
                return false;
        } else {
            lr_set_child_link(nodes->items + at + i, width,
                              (uint32_t)(nodes->count / self->node_floats));
            if (!add_node(self, nodes, child, depth + 1, error))
                return false;
        }
    }
    return true;
}

static bool build_branch(void *context, size_t index, lr_error *error)
{
    builder *self = context;
    branch *chosen = &self->branches.items[index];
    return add_node(self, &chosen->nodes, &chosen->cluster, chosen->depth, error);
}

/* Copies a branch's nodes to place `first` of the whole tree. */
static void graft(const builder *self, const branch *grafted, float *nodes, size_t first)
{
    size_t width = (size_t)self->shape.width;
    float *copy = nodes + first * self->node_floats;
    memcpy(copy, grafted->nodes.items, grafted->nodes.count * sizeof *copy);
    lr_set_child_link(nodes + grafted->child_at, width, (uint32_t)first);
    for (float *node = copy; node < copy + grafted->nodes.count; node += self->node_floats)
        for (float *child = node; child < node + width; child++) {
            uint32_t link = lr_child_link(child, width);
            if (!(link & LR_LINK_LEAF))
                lr_set_child_link(child, width, link + (uint32_t)first);
        }
}

static bool join_nodes(const builder *self, lr_bvh *bvh, lr_error *error)
{
    size_t floats = self->trunk.count;
    for (size_t i = 0; i < self->branches.count; i++)
        floats += self->branches.items[i].nodes.count;
    bvh->nodes = lr_alloc_aligned(floats, sizeof(float), error);
    if (!bvh->nodes)
        return false;
    if (floats)
        memcpy(bvh->nodes, self->trunk.items, self->trunk.count * sizeof(float));
    bvh->node_count = self->trunk.count / self->node_floats;
    for (size_t i = 0; i < self->branches.count; i++) {
        graft(self, &self->branches.items[i], bvh->nodes, bvh->node_count);
        bvh->node_count += self->branches.items[i].nodes.count / self->node_floats;
    }
    return true;
}

/* Shrinks the boxes to their ids in place, so that the two never take memory together. */
static uint32_t *keep_ids(lr_box *boxes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memmove((char *)boxes + i * sizeof(uint32_t), &boxes[i].id, sizeof(uint32_t));
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): count is positive
    void *smaller = realloc(boxes, count * sizeof(uint32_t));
    return smaller ? smaller : (void *)boxes;
}

bool lr_bvh_build(lr_box *boxes, size_t count, lr_bvh_shape shape, lr_effort effort, lr_bvh *bvh,
                  lr_error *error)
{
    builder self = {.boxes = boxes,
                    .shape = shape,
                    .cancel = effort.cancel,
                    .node_floats = LR_NODE_FIELDS * (size_t)shape.width,
                    .branch_size = count > PARALLEL_SIZE ? count * 2 / BRANCH_COUNT : 0};
    bool built = true;
    *bvh = (lr_bvh){0};
    if (count <= shape.split_size || count <= shape.leaf_size / 2) {
        bvh->root = add_leaf(&self, 0, count);
    } else {
        lr_cluster whole = lr_cluster_of(boxes, 0, count);
        built = add_node(&self, &self.trunk, &whole, 0, error) &&
                lr_parallel_for(self.branches.count, effort.threads, build_branch, &self, error);
    }
    uint32_t *order = keep_ids(boxes, count);
    built = built && join_nodes(&self, bvh, error);
    if (built)
        bvh->order = order;
    else
        free(order);
    for (size_t i = 0; i < self.branches.count; i++)
        free(self.branches.items[i].nodes.items);
    free(self.branches.items);
    free(self.trunk.items);
    return built;
}
