#include "accel/crown.h"

#include "accel/reinsert.h"

/* The crown is this share of the nodes, up to a number of subtrees that takes a few milliseconds.
 */
enum { CROWN_SHARE = 16, MIN_SUBTREES = 64, MAX_SUBTREES = 4096 };

typedef struct {
    size_t nodes;
    double area; /* of those below the root */
} crown_size;

typedef struct {
    size_t width, node_floats;
    const float *old;
    lr_binary_tree crown; /* over the subtrees that are kept, whose ids are their links */
    float *nodes;
    uint32_t node_count;
} rebuilder;

static float priority_of(const lr_box *subtree)
{
    return subtree->id & LR_LINK_LEAF ? -1 : lr_extent_area(lr_extent_of(subtree));
}

/* A binary heap, with the largest node first. Gives the new count. */
static size_t push(lr_box *heap, size_t count, lr_box subtree)
{
    size_t at = count;
    for (; at && priority_of(&heap[(at - 1) / 2]) < priority_of(&subtree); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = subtree;
    return count + 1;
}

static size_t pop(lr_box *heap, size_t count)
{
    size_t at = 0;
    for (size_t child = 1; child < count - 1; at = child, child = 2 * child + 1) {
        child += priority_of(&heap[child]) < priority_of(&heap[child + 1]);
        heap[at] = heap[child];
    }
    push(heap, at, heap[count - 1]);
    return count - 1;
}

/* Opens the largest node until there are `wanted` subtrees. Gives their count. */
static size_t cut_crown(const rebuilder *self, size_t wanted, crown_size *opened)
{
    lr_box *heap = self->crown.boxes;
    size_t count = push(heap, 0, (lr_box){.id = 0});
    for (; count < wanted && !(heap->id & LR_LINK_LEAF); opened->nodes++) {
        opened->area += priority_of(heap);
        const float *node = self->old + heap->id * self->node_floats;
        count = pop(heap, count);
        for (size_t i = 0; i < self->width && lr_has_child(node + i, self->width); i++)
            count = push(heap, count,
                         lr_box_of(lr_child_box(node + i, self->width),
                                   lr_child_link(node + i, self->width)));
    }
    return count;
}

static uint32_t copy_subtree(rebuilder *self, uint32_t link)
{
    if (link & LR_LINK_LEAF)
        return link;
    uint32_t index = self->node_count++;
    float *node = memcpy(self->nodes + index * self->node_floats,
                         self->old + link * self->node_floats, self->node_floats * sizeof *node);
    for (float *child = node; child < node + self->width; child++)
        lr_set_child_link(child, self->width,
                          copy_subtree(self, lr_child_link(child, self->width)));
    return index;
}

static void measure(const lr_binary_tree *crown, const lr_binary_node *top, crown_size *size)
{
    const lr_binary_node *children[LR_BVH_MAX_WIDTH];
    size->nodes++;
    for (size_t i = lr_collapsed_children(crown, top, children); i--;)
        if (!children[i]->is_leaf) {
            size->area += lr_extent_area(children[i]->bounds);
            measure(crown, children[i], size);
        }
}

static uint32_t add_crown(rebuilder *self, const lr_binary_node *top)
{
    if (top->is_leaf)
        return copy_subtree(self, self->crown.boxes[top->first].id);
    uint32_t index = self->node_count++;
    float *node = self->nodes + index * self->node_floats;
    const lr_binary_node *children[LR_BVH_MAX_WIDTH];
    size_t count = lr_collapsed_children(&self->crown, top, children);
    lr_clear_node(node, self->width);
    for (size_t i = 0; i < count; i++) {
        lr_set_child_box(node + i, self->width, children[i]->bounds);
        lr_set_child_link(node + i, self->width, add_crown(self, children[i]));
    }
    return index;
}

bool lr_rebuild_crown(lr_bvh *bvh, size_t width, lr_error *error)
{
    size_t wanted = bvh->node_count * width / CROWN_SHARE;
    if (wanted < MIN_SUBTREES)
        return true;
    wanted = wanted < MAX_SUBTREES ? wanted : MAX_SUBTREES;
    rebuilder self = {.width = width,
                      .node_floats = LR_NODE_FIELDS * width,
                      .old = bvh->nodes,
                      .crown = {.boxes = lr_alloc_raw(wanted + width, sizeof(lr_box), error),
                                .shape = {.width = (int)width, .leaf_size = 1, .split_size = 1}}};
    if (!self.crown.boxes)
        return false;
    crown_size before = {0}, after = {0};
    lr_cluster whole = lr_cluster_of(self.crown.boxes, 0, cut_crown(&self, wanted, &before));
    bool healthy =
        lr_build_binary_tree(&self.crown, &whole, 0, error) && lr_reinsert(&self.crown, error);
    if (healthy) {
        lr_plan_collapse(&self.crown);
        measure(&self.crown, self.crown.nodes.items, &after);
    }
    if (healthy && after.area < before.area) {
        self.nodes = lr_alloc_aligned(bvh->node_count - before.nodes + after.nodes,
                                      self.node_floats * sizeof(float), error);
        healthy = self.nodes != NULL;
    }
    if (self.nodes) {
        add_crown(&self, self.crown.nodes.items);
        lr_free_aligned(bvh->nodes);
        bvh->nodes = self.nodes;
        bvh->node_count = self.node_count;
    }
    free(self.crown.nodes.items);
    free(self.crown.boxes);
    return healthy;
}
