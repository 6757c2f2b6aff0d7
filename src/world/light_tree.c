/* The tree that lets a point choose among lights by their power and distance (Conty Estevez and
 * Kulla, "Importance sampling of many lights with adaptive tree splitting", 2018, without cones).
 */
#include "world/light_tree.h"

#include "base/vec3.h"

#include <string.h>

enum { WIDTH = 2 };

/* Fills in a node, whose bounds are set, and all below it. */
static void fill(lr_world *world, const lr_bvh *bvh, const float *powers, uint32_t index,
                 uint32_t link)
{
    lr_light_node *nodes = world->light_nodes.items, *node = &nodes[index];
    if (link & LR_LINK_LEAF) {
        uint32_t light = bvh->order[lr_leaf_first(link)];
        world->lights.items[light].node = index;
        node->link = LR_LINK_LEAF | light;
        node->power = powers[light];
        return;
    }
    const float *source = bvh->nodes + (size_t)link * LR_NODE_FIELDS * WIDTH;
    node->link = (uint32_t)world->light_nodes.count;
    world->light_nodes.count += WIDTH;
    for (uint32_t i = 0; i < WIDTH; i++) {
        lr_light_node *child = &nodes[node->link + i];
        child->parent = index;
        for (size_t axis = 0; axis < 3; axis++) {
            float half_extent = source[(LR_NODE_HALF_EXTENT + axis) * WIDTH + i];
            child->center[axis] = source[(LR_NODE_CENTER + axis) * WIDTH + i];
            child->radius_squared += half_extent * half_extent;
        }
        memcpy(&link, source + (size_t)LR_NODE_LINK * WIDTH + i, sizeof link);
        fill(world, bvh, powers, node->link + i, link);
        node->power += child->power;
    }
}

bool lr_build_light_tree(lr_builder *self, lr_box *boxes, const float *powers)
{
    lr_world *world = self->world;
    lr_bvh_shape shape = {.width = WIDTH, .leaf_size = 1, .split_size = 1};
    lr_bvh bvh;
    if (!lr_bvh_build(boxes, world->lights.count, shape, self->effort, &bvh, self->error))
        return false;
    world->light_nodes.items =
        lr_alloc(2 * world->lights.count, sizeof(lr_light_node), self->error);
    if (world->light_nodes.items) {
        world->light_nodes.count = WIDTH;
        fill(world, &bvh, powers, 0, bvh.root);
    }
    lr_free_aligned(bvh.nodes);
    free(bvh.order);
    return world->light_nodes.items != NULL;
}
