#include "world/tree.h"

#include "accel/crown.h"

enum { MOST_IN_FINE_TREE = 1 << 14 };
/* A refitted tree may be this much looser than it was when built. */
static const double MAX_LOOSENING = 1.4;

/* A walk over a tree that writes its leaves. */
typedef struct {
    lr_tree *tree;
    const lr_geometry *geometry; /* NULL for a tree of instances, whose leaves hold ids alone */
    const uint32_t *order;       /* a new tree's ids, */
    const lr_tree *old;          /* or the tree that is being refitted */
    double box_area, primitive_area;
} filling;

static void clear_tree(void *self)
{
    lr_tree *tree = self;
    lr_free_aligned(tree->nodes);
    free(tree->leaves);
}

/* The ids lie in `order` or in a leaf, so may be marked or not. */
static uint32_t id_at(const void *ids, size_t place)
{
    uint32_t id;
    memcpy(&id, (const char *)ids + place * sizeof id, sizeof id);
    return id & ~LR_LEAF_ID_MARK;
}

/* lr_write_primitive for a triangle that stands still, which is what most refits are made of. */
INLINE lr_extent write_triangle(const lr_geometry *mesh, size_t triangle, float *place,
                                size_t stride)
{
    lr_extent extent = lr_empty_extent();
    UNROLLED for (size_t corner = 0; corner < 3; corner++)
    {
        const float *vertex = mesh->vertices + 3 * (size_t)mesh->indices[3 * triangle + corner];
        vf point = lr_point_of(vertex);
        extent = lr_joined(extent, (lr_extent){point, point});
        UNROLLED for (size_t axis = 0; axis < 3; axis++) place[(3 * corner + axis) * stride] =
            vertex[axis];
    }
    return extent;
}

/* Gives the bounds of its primitives, whole, and whether any differs from the old tree's. */
static lr_extent fill_leaf(filling *self, uint32_t link, bool *changed)
{
    lr_tree *tree = self->tree;
    size_t first = lr_leaf_first(link), size = lr_leaf_size(link);
    const void *ids = self->old ? (const void *)(self->old->leaves + first * self->old->fields)
                                : self->order + first;
    float *leaf = tree->leaves + first * tree->fields;
    bool is_plain = self->geometry && self->geometry->vertices && !self->geometry->segments;
    lr_extent bounds = lr_empty_extent();
    float area = 0;
    for (size_t i = 0; i < size; i++) {
        uint32_t id = id_at(ids, i), marked = id | LR_LEAF_ID_MARK;
        memcpy(leaf + i, &marked, sizeof marked);
        if (!self->geometry)
            continue;
        float *place = leaf + LR_LEAF_SHAPE * size + i;
        lr_extent own = is_plain ? write_triangle(self->geometry, id, place, size)
                                 : lr_write_primitive(self->geometry, id, place, size);
        if (tree->is_turned) {
            lr_box box = lr_box_of(own, id);
            own = lr_turned_extent(&tree->axes, lr_primitive_hulls(self->geometry), &box);
        }
        area += lr_extent_area(own);
        bounds = lr_joined(bounds, own);
    }
    self->primitive_area += area;
    *changed = self->old && (self->old->fields != tree->fields ||
                             memcmp(leaf, ids, size * tree->fields * sizeof *leaf) != 0);
    return bounds;
}

/* A box with nothing changed below it stays, since it may hold only pieces of its primitives. */
static lr_extent fill_below(filling *self, uint32_t link, bool *changed)
{
    if (link & LR_LINK_LEAF)
        return fill_leaf(self, link, changed);
    size_t width = self->tree->width;
    float *node = self->tree->nodes + link * LR_NODE_FIELDS * width;
    lr_extent bounds = lr_empty_extent();
    *changed = false;
    for (size_t i = 0; i < width && lr_has_child(node + i, width); i++) {
        bool differs;
        lr_extent child = fill_below(self, lr_child_link(node + i, width), &differs);
        if (differs)
            lr_set_child_box(node + i, width, child);
        else
            child = lr_child_box(node + i, width);
        self->box_area += lr_extent_area(child);
        bounds = lr_joined(bounds, child);
        *changed |= differs;
    }
    return bounds;
}

/* Gives the tree's looseness: the area of its boxes, over that of what they must hold. */
static double fill(filling *self)
{
    bool unused;
    double root_area = lr_extent_area(fill_below(self, self->tree->root, &unused));
    return self->box_area / (root_area + self->primitive_area + 1e-60);
}

/* Takes over the nodes of `layout`, and adds room for leaves. */
static lr_tree *create(const lr_tree *layout, lr_error *error)
{
    float *leaves =
        lr_alloc(layout->places * layout->fields + LR_BVH_MAX_WIDTH, sizeof *leaves, error);
    lr_tree *tree = leaves ? lr_handle_create(sizeof *tree, clear_tree, error) : NULL;
    if (!tree) {
        free(leaves);
        lr_free_aligned(layout->nodes);
        return NULL;
    }
    size_t start = offsetof(lr_tree, root);
    memcpy((char *)tree + start, (const char *)layout + start, sizeof *tree - start);
    tree->leaves = leaves;
    return tree;
}

static lr_tree *build(lr_builder *self, const lr_geometry *geometry, lr_boxes *boxes,
                      lr_hulls hulls, lr_bvh_shape shape)
{
    lr_tree layout = {.width = (size_t)self->width,
                      .fields = geometry ? lr_leaf_fields(geometry) : 1,
                      .primitives = boxes->count};
    layout.is_turned = lr_choose_axes(boxes->items, boxes->count, hulls, &layout.axes);
    for (lr_box *box = boxes->items; layout.is_turned && box < boxes->items + boxes->count; box++)
        *box = lr_box_of(lr_turned_extent(&layout.axes, hulls, box), box->id);
    if (!lr_presplit(boxes, hulls, layout.is_turned ? &layout.axes : NULL, self->effort.cancel,
                     self->error)) {
        free(boxes->items);
        return NULL;
    }
    lr_bvh bvh;
    if (!lr_bvh_build(boxes->items, boxes->count, shape, self->effort, &bvh, self->error))
        return NULL;
    if (!lr_rebuild_crown(&bvh, layout.width, self->error)) {
        lr_free_aligned(bvh.nodes);
        free(bvh.order);
        return NULL;
    }
    layout.root = bvh.root;
    layout.nodes = bvh.nodes;
    layout.node_count = bvh.node_count;
    layout.places = boxes->count;
    lr_tree *tree = create(&layout, self->error);
    if (tree)
        tree->looseness = fill(&(filling){.tree = tree, .geometry = geometry, .order = bvh.order});
    free(bvh.order);
    return tree;
}

static lr_tree *build_over(lr_builder *self, const lr_geometry *geometry)
{
    lr_boxes boxes = {lr_alloc_raw(geometry->count, sizeof(lr_box), self->error), geometry->count,
                      geometry->count};
    if (!boxes.items)
        return NULL;
    for (uint32_t i = 0; i < geometry->count; i++)
        boxes.items[i] = lr_box_of(lr_primitive_extent(geometry, i), i);
    /* A few spheres can afford small leaves, which trace a little faster. */
    bool is_fine = geometry->spheres && geometry->count <= MOST_IN_FINE_TREE;
    lr_bvh_shape shape = {.width = self->width,
                          .leaf_size = (size_t)self->width,
                          .split_size = self->width > 8 && !is_fine ? 8 : 4,
                          .leaf_cost = 0.5F,
                          .primitive_cost = (is_fine ? 1.5F : 1) / (float)self->width};
    return build(self, geometry, &boxes, lr_primitive_hulls(geometry), shape);
}

lr_tree *lr_geometry_tree(lr_builder *self, const lr_geometry *geometry, const lr_tree *similar)
{
    if (!similar || similar->width != (size_t)self->width || similar->primitives != geometry->count)
        return build_over(self, geometry);
    lr_tree layout = {0};
    size_t start = offsetof(lr_tree, root),
           floats = similar->node_count * LR_NODE_FIELDS * similar->width;
    memcpy((char *)&layout + start, (const char *)similar + start, sizeof layout - start);
    layout.fields = lr_leaf_fields(geometry);
    layout.nodes = lr_alloc_aligned(floats, sizeof(float), self->error);
    if (!layout.nodes)
        return NULL;
    memcpy(layout.nodes, similar->nodes, floats * sizeof(float));
    lr_tree *tree = create(&layout, self->error);
    if (!tree || fill(&(filling){.tree = tree, .geometry = geometry, .old = similar}) <=
                     MAX_LOOSENING * similar->looseness)
        return tree;
    lr_release(tree);
    return build_over(self, geometry);
}

lr_tree *lr_instance_tree(lr_builder *self, lr_boxes *boxes, lr_hulls hulls)
{
    lr_bvh_shape shape = {.width = self->width, .leaf_size = 1, .split_size = 1};
    return build(self, NULL, boxes, hulls, shape);
}
