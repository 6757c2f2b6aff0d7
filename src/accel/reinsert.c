#include "accel/reinsert.h"

enum { MAX_PASSES = 4 };
/* A pass that leaves more of the area than this is the last. */
static const double WORTH_A_PASS = 0.97;

typedef struct {
    uint32_t parent, height;
} relatives;

typedef struct {
    lr_binary_node *nodes;
    relatives *of;
} linked_tree;

typedef struct {
    lr_extent bounds;
    float area;
    uint32_t height;
    uint32_t best;
    float least_cost;
} search;

/* Makes the node at `index` the parent of its children, and sums them up. */
static void adopt(linked_tree *self, uint32_t index)
{
    lr_binary_node *node = &self->nodes[index];
    self->of[index].height = 0;
    if (!node->left)
        return;
    const lr_binary_node *children = &self->nodes[node->left];
    relatives *of = &self->of[node->left];
    node->bounds = lr_joined(children[0].bounds, children[1].bounds);
    node->count = children[0].count + children[1].count;
    of[0].parent = of[1].parent = index;
    self->of[index].height = 1 + (of[0].height > of[1].height ? of[0].height : of[1].height);
}

static void refit_upward(linked_tree *self, uint32_t index)
{
    for (; index; index = self->of[index].parent)
        adopt(self, index);
    adopt(self, 0);
}

/* `growth` is the area that the nodes above this one would gain. */
static void find_place(const linked_tree *self, search *moved, uint32_t index, uint32_t depth,
                       float growth)
{
    const lr_binary_node *node = &self->nodes[index];
    if (growth + moved->area >= moved->least_cost || depth + moved->height >= LR_BVH_MAX_DEPTH)
        return;
    float cost = growth + lr_extent_area(lr_joined(node->bounds, moved->bounds));
    if (cost < moved->least_cost && depth + self->of[index].height < LR_BVH_MAX_DEPTH) {
        moved->least_cost = cost;
        moved->best = index;
    }
    for (uint32_t i = 0; node->left && i < 2; i++)
        find_place(self, moved, node->left + i, depth + 1, cost - lr_extent_area(node->bounds));
}

/* What it costs to put the subtree beside the node at `index`. */
static float cost_beside(const linked_tree *self, lr_extent moved, uint32_t index)
{
    float cost = lr_extent_area(lr_joined(self->nodes[index].bounds, moved));
    while (index) {
        index = self->of[index].parent;
        lr_extent above = self->nodes[index].bounds;
        cost += lr_extent_area(lr_joined(above, moved)) - lr_extent_area(above);
    }
    return cost;
}

/* The subtree keeps its index. Its sibling takes the parent's, and its new sibling the old one's.
 */
static void move_subtree(linked_tree *self, uint32_t index)
{
    lr_binary_node *nodes = self->nodes;
    uint32_t parent = self->of[index].parent, pair = nodes[parent].left;
    uint32_t sibling = pair + (index == pair);
    nodes[parent] = nodes[sibling];
    refit_upward(self, parent);
    lr_extent bounds = nodes[index].bounds;
    search moved = {bounds, lr_extent_area(bounds), self->of[index].height, parent,
                    cost_beside(self, bounds, parent)};
    find_place(self, &moved, 0, 0, 0);
    nodes[sibling] = nodes[moved.best];
    adopt(self, sibling);
    nodes[moved.best].left = pair;
    refit_upward(self, moved.best);
}

static double inner_area(const lr_binary_tree *tree)
{
    double sum = 0;
    for (size_t i = 0; i < tree->nodes.count; i++)
        sum += tree->nodes.items[i].left ? lr_extent_area(tree->nodes.items[i].bounds) : 0;
    return sum;
}

bool lr_reinsert(lr_binary_tree *tree, lr_error *error)
{
    uint32_t count = (uint32_t)tree->nodes.count;
    linked_tree self = {tree->nodes.items, lr_alloc(count, sizeof(relatives), error)};
    if (!self.of)
        return false;
    for (uint32_t i = count; i--;)
        adopt(&self, i);
    double area = inner_area(tree), before = INFINITY;
    for (int pass = 0; pass < MAX_PASSES && area < WORTH_A_PASS * before; pass++) {
        for (uint32_t i = 1; i < count; i++)
            move_subtree(&self, i);
        before = area;
        area = inner_area(tree);
    }
    free(self.of);
    return true;
}
