#include "world/tree.h"

#include "base/vec3.h"

#include <string.h>

static void clear_tree(void *self)
{
    lr_tree *tree = self;
    lr_free_aligned(tree->nodes);
    free(tree->leaves);
}

static const float *move_of(const lr_geometry *geometry, size_t sphere, size_t segment)
{
    return geometry->moves + 3 * (sphere * geometry->segments + segment);
}

static const float *corner_of(const lr_geometry *geometry, size_t triangle, size_t corner)
{
    return geometry->vertices + 3 * (size_t)geometry->indices[3 * triangle + corner];
}

lr_vec3 lr_sphere_center(const lr_geometry *geometry, size_t sphere, double time)
{
    lr_vec3 center = vec3_from_floats(geometry->spheres + 4 * sphere);
    for (uint32_t i = 0; i < geometry->segments; i++) {
        double part = fmax(0, fmin(time * geometry->segments - i, 1));
        center = vec3_add(center, vec3_scale(vec3_from_floats(move_of(geometry, sphere, i)), part));
    }
    return center;
}

static lr_bounds primitive_bounds(const lr_geometry *geometry, size_t primitive)
{
    lr_bounds bounds = bounds_empty();
    if (geometry->kind == LR_GEOMETRY_TRIANGLES) {
        for (size_t i = 0; i < 3; i++)
            bounds = bounds_with_point(bounds, vec3_from_floats(corner_of(geometry, primitive, i)));
        return bounds;
    }
    if (geometry->rows) {
        lr_hull hull = geometry->hull(geometry->rows + primitive * geometry->row_size);
        for (size_t i = 0; i < 3; i++)
            bounds = bounds_union(
                bounds, bounds_around(vec3_from_floats(hull.corners[i]), vec3_splat(hull.radius)));
        return bounds;
    }
    lr_vec3 center = vec3_from_floats(geometry->spheres + 4 * primitive);
    lr_vec3 reach = vec3_splat(fabsf(geometry->spheres[4 * primitive + 3]));
    bounds = bounds_around(center, reach);
    for (uint32_t i = 0; i < geometry->segments; i++) {
        center = vec3_add(center, vec3_from_floats(move_of(geometry, primitive, i)));
        bounds = bounds_union(bounds, bounds_around(center, reach));
    }
    return bounds;
}

static void spread(const float *values, size_t count, float *place, size_t stride)
{
    for (size_t i = 0; i < count; i++)
        place[i * stride] = values[i];
}

/* `geometry` is NULL for a tree of instances, whose leaves hold ids alone. */
static void fill_leaf(lr_tree *tree, const lr_geometry *geometry, const uint32_t *order,
                      uint32_t link)
{
    size_t first = lr_leaf_first(link), size = lr_leaf_size(link);
    for (size_t i = 0; i < size; i++) {
        size_t primitive = order[first + i];
        uint32_t id = order[first + i] | LR_LEAF_ID_MARK;
        float *place = tree->leaves + first * tree->fields + i;
        memcpy(place, &id, sizeof id);
        if (!geometry)
            continue;
        place += LR_LEAF_SHAPE * size;
        if (geometry->kind == LR_GEOMETRY_TRIANGLES) {
            for (size_t corner = 0; corner < 3; corner++)
                spread(corner_of(geometry, primitive, corner), 3, place + 3 * corner * size, size);
            continue;
        }
        if (geometry->rows) {
            spread(geometry->rows + primitive * geometry->row_size, geometry->row_size, place,
                   size);
            continue;
        }
        spread(geometry->spheres + 4 * primitive, 4, place, size);
        if (geometry->segments)
            spread(move_of(geometry, primitive, 0), 3 * (size_t)geometry->segments,
                   place + 4 * size, size);
    }
}

static void fill_leaves(lr_tree *tree, const lr_geometry *geometry, const uint32_t *order,
                        size_t width, uint32_t link)
{
    if (link & LR_LINK_LEAF) {
        fill_leaf(tree, geometry, order, link);
        return;
    }
    const float *node = tree->nodes + link * LR_NODE_FIELDS * width;
    for (size_t i = 0; i < width && node[LR_NODE_HALF_EXTENT * width + i] > 0; i++) {
        memcpy(&link, node + LR_NODE_LINK * width + i, sizeof link);
        fill_leaves(tree, geometry, order, width, link);
    }
}

static lr_tree *build(lr_builder *self, const lr_geometry *geometry, lr_box *boxes, size_t count,
                      lr_bvh_shape shape, size_t fields)
{
    lr_bvh bvh;
    if (!lr_bvh_build(boxes, count, shape, self->effort, &bvh, self->error))
        return NULL;
    float *leaves = lr_alloc(count * fields + LR_BVH_MAX_WIDTH, sizeof *leaves, self->error);
    lr_tree *tree = leaves ? lr_handle_create(sizeof *tree, clear_tree, self->error) : NULL;
    if (tree) {
        tree->root = bvh.root;
        tree->fields = fields;
        tree->nodes = bvh.nodes;
        tree->leaves = leaves;
        fill_leaves(tree, geometry, bvh.order, (size_t)shape.width, bvh.root);
    } else {
        free(leaves);
        lr_free_aligned(bvh.nodes);
    }
    free(bvh.order);
    return tree;
}

lr_tree *lr_geometry_tree(lr_builder *self, lr_geometry *geometry)
{
    lr_box *boxes = lr_alloc_raw(geometry->count, sizeof *boxes, self->error);
    if (!boxes)
        return NULL;
    geometry->bounds = bounds_empty();
    for (size_t i = 0; i < geometry->count; i++) {
        lr_bounds bounds = primitive_bounds(geometry, i);
        geometry->bounds = bounds_union(geometry->bounds, bounds);
        boxes[i] = lr_box_from_bounds(bounds, (uint32_t)i);
    }
    size_t fields = geometry->kind == LR_GEOMETRY_TRIANGLES
                        ? LR_TRIANGLE_FIELDS
                        : LR_SPHERE_FIELDS + 3 * (size_t)geometry->segments;
    if (geometry->rows)
        fields = LR_LEAF_SHAPE + geometry->row_size;
    lr_bvh_shape shape = {.width = self->width,
                          .leaf_size = (size_t)self->width,
                          .split_size = self->width > 8 ? 8 : 4};
    return build(self, geometry, boxes, geometry->count, shape, fields);
}

lr_tree *lr_instance_tree(lr_builder *self, lr_box *boxes, size_t count)
{
    lr_bvh_shape shape = {.width = self->width, .leaf_size = 1, .split_size = 1};
    return build(self, NULL, boxes, count, shape, 1);
}
