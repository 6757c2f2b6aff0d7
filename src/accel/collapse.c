#include "accel/collapse.h"

/* What a subtree costs when it takes 1, 2, ... `count` places in a wide node. */
typedef struct {
    size_t count;
    float of[LR_BVH_MAX_WIDTH];
} costs;

/* Fills in all entries but the first, and gives the least of them. */
static float share_places(const costs *left, const costs *right, size_t width, costs *both,
                          uint8_t *left_places)
{
    float least = INFINITY;
    both->count = left->count + right->count < width ? left->count + right->count : width;
    for (size_t places = 2; places <= both->count; places++) {
        size_t best = places > right->count ? places - right->count : 1;
        float cost = INFINITY;
        for (size_t n = best; n < places && n <= left->count; n++) {
            float sum = left->of[n - 1] + right->of[places - n - 1];
            best = sum < cost ? n : best;
            cost = sum < cost ? sum : cost;
        }
        both->of[places - 1] = cost;
        left_places[places - 1] = (uint8_t)best;
        /* With a place to itself, it is a node of as many children as cost least. */
        if (places == 2 || cost <= least) {
            least = cost;
            left_places[0] = (uint8_t)places;
        }
    }
    return least;
}

static void plan(lr_binary_tree *tree, lr_binary_node *node, costs *found)
{
    const lr_bvh_shape *shape = &tree->shape;
    float area = lr_extent_area(node->bounds);
    node->is_leaf = true;
    found->count = 1;
    found->of[0] = area * (shape->leaf_cost + shape->primitive_cost * (float)node->count);
    if (!node->left)
        return;
    costs left, right;
    plan(tree, &tree->nodes.items[node->left], &left);
    plan(tree, &tree->nodes.items[node->left + 1], &right);
    float as_node =
        area + share_places(&left, &right, (size_t)shape->width, found, node->left_places);
    node->is_leaf = node->count <= shape->leaf_size && found->of[0] <= as_node;
    found->of[0] = node->is_leaf ? found->of[0] : as_node;
}

void lr_plan_collapse(lr_binary_tree *tree)
{
    costs unused;
    plan(tree, tree->nodes.items, &unused);
}

static bool grow(lr_binary_tree *tree, size_t index, const lr_cluster *whole, int depth,
                 lr_error *error)
{
    bool splits = whole->count > tree->shape.split_size;
    size_t left = splits ? tree->nodes.count : 0;
    tree->nodes.items[index] = (lr_binary_node){.bounds = whole->bounds,
                                                .first = (uint32_t)whole->first,
                                                .count = (uint32_t)whole->count,
                                                .left = (uint32_t)left};
    if (!splits)
        return true;
    if (!lr_array_reserve(&tree->nodes, 2, error))
        return false;
    tree->nodes.count += 2;
    lr_cluster halves[2];
    lr_split(tree->boxes, whole, depth, halves);
    return grow(tree, left, &halves[0], depth + 1, error) &&
           grow(tree, left + 1, &halves[1], depth + 1, error);
}

bool lr_build_binary_tree(lr_binary_tree *tree, const lr_cluster *whole, int depth, lr_error *error)
{
    if (!lr_array_reserve(&tree->nodes, 1 + whole->count / tree->shape.split_size, error))
        return false;
    tree->nodes.count = 1;
    return grow(tree, 0, whole, depth, error);
}

static void list_places(const lr_binary_tree *tree, const lr_binary_node *node, size_t places,
                        const lr_binary_node **children)
{
    if (places == 1) {
        *children = node;
        return;
    }
    size_t left = node->left_places[places - 1];
    list_places(tree, &tree->nodes.items[node->left], left, children);
    list_places(tree, &tree->nodes.items[node->left + 1], places - left, children + left);
}

size_t lr_collapsed_children(const lr_binary_tree *tree, const lr_binary_node *top,
                             const lr_binary_node **children)
{
    size_t places = top->left ? top->left_places[0] : 1;
    list_places(tree, top, places, children);
    return places;
}
