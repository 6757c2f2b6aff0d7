#include "world/light_tree.h"

#include <string.h>

enum { WIDTH = 2 };

/* Widens each cone, in radians, past what the kernel's floats can get wrong. */
static const double CONE_MARGIN = 2e-3;

/* The narrowest cone that holds both. */
static lr_light_cone join_cones(lr_light_cone wide, lr_light_cone narrow)
{
    if (wide.angle < narrow.angle)
        return join_cones(narrow, wide);
    wide.spills |= narrow.spills;
    if (wide.angle >= LR_PI)
        return wide;
    double cosine = vec3_dot(wide.axis, narrow.axis);
    lr_vec3 aside = vec3_sub(narrow.axis, vec3_scale(wide.axis, cosine));
    double sine = vec3_length(aside), turn = (atan2(sine, cosine) + narrow.angle - wide.angle) / 2;
    if (turn <= 0)
        return wide;
    if (sine < 1e-6) /* there is no way to turn */
        return cosine > 0 ? wide : LR_EVERY_WAY;
    wide.axis = vec3_add(vec3_scale(wide.axis, cos(turn)), vec3_scale(aside, sin(turn) / sine));
    wide.angle += turn;
    return wide;
}

typedef struct {
    lr_world *world;
    const lr_bvh *bvh;
    const lr_light_leaf *leaves;
} tree_source;

static lr_light_cone fill(const tree_source *from, uint32_t index, uint32_t link);

static lr_light_cone fill_children(const tree_source *from, uint32_t index, uint32_t link)
{
    lr_light_node *nodes = from->world->light_nodes.items, *node = &nodes[index];
    const float *source = from->bvh->nodes + (size_t)link * LR_NODE_FIELDS * WIDTH;
    node->link = (uint32_t)from->world->light_nodes.count;
    from->world->light_nodes.count += WIDTH;
    lr_light_cone cones[WIDTH];
    for (uint32_t i = 0; i < WIDTH; i++) {
        lr_light_node *child = &nodes[node->link + i];
        for (size_t axis = 0; axis < 3; axis++) {
            child->half_extent[axis] = source[(LR_NODE_HALF_EXTENT + axis) * WIDTH + i];
            child->center[axis] = source[(LR_NODE_CENTER + axis) * WIDTH + i];
        }
        child->radius = (float)vec3_length(vec3_from_floats(child->half_extent));
        child->parent = index;
        memcpy(&link, source + (size_t)LR_NODE_LINK * WIDTH + i, sizeof link);
        cones[i] = fill(from, node->link + i, link);
        node->power += child->power;
    }
    return join_cones(cones[0], cones[1]);
}

/* Fills in a node, whose bounds are set, and all below it. */
static lr_light_cone fill(const tree_source *from, uint32_t index, uint32_t link)
{
    lr_light_node *node = &from->world->light_nodes.items[index];
    lr_light_cone cone;
    if (link & LR_LINK_LEAF) {
        const lr_light_leaf *leaf = &from->leaves[from->bvh->order[lr_leaf_first(link)]];
        from->world->lights.items[leaf->light].node = index;
        node->link = LR_LINK_LEAF | leaf->light;
        node->power = leaf->power;
        cone = leaf->cone;
        from->world->has_light_cones |= cone.angle < LR_PI;
    } else {
        cone = fill_children(from, index, link);
    }
    vec3_to_floats(cone.axis, node->axis);
    node->cosine = (float)cos(fmin(cone.angle + CONE_MARGIN, LR_PI));
    node->tangent =
        cone.spills || cone.angle > LR_PI / 3 ? 0 : (float)tan(cone.angle + CONE_MARGIN);
    node->spill = cone.spills;
    return cone;
}

bool lr_build_light_tree(lr_builder *self, lr_box *boxes, const lr_light_leaf *leaves, size_t count)
{
    lr_world *world = self->world;
    lr_bvh_shape shape = {.width = WIDTH, .leaf_size = 1, .split_size = 1};
    lr_bvh bvh;
    if (!lr_bvh_build(boxes, count, shape, self->effort, &bvh, self->error))
        return false;
    world->light_nodes.items = lr_alloc(2 * count, sizeof(lr_light_node), self->error);
    if (world->light_nodes.items) {
        world->light_nodes.count = WIDTH;
        fill(&(tree_source){world, &bvh, leaves}, 0, bvh.root);
    }
    lr_free_aligned(bvh.nodes);
    free(bvh.order);
    return world->light_nodes.items != NULL;
}
