#include "kernel/lights/tree.h"

typedef struct {
    vf importance;
    vu link, parent;
} node_view;

INLINE node_view view_node(const lr_world *world, vu node, v3 from)
{
    LOAD_RECORD(row, lr_light_node, world->light_nodes.items, spill(node).at);
    v3 gap = v3_sub(VECTOR(row, center), from);
    vf importance =
        NUMBER(row, power) / (vmax(v3_dot(gap, gap), NUMBER(row, radius_squared)) + TINY);
    return (node_view){vclamp(importance, 1e-30F, 1e30F), INTEGER(row, link), INTEGER(row, parent)};
}

vu pick_light(const lr_world *world, v3 from, vf pick, vf *chance)
{
    vu link = vsplat_u(world->light_nodes.items->link);
    for (vm inner; vany(inner = ~vhas(link, LR_LINK_LEAF));) {
        vu node = vselect_u(inner, link, vsplat_u(0));
        node_view left = view_node(world, node, from), right = view_node(world, node + 1, from);
        vf total = left.importance + right.importance, left_chance = left.importance / total;
        vm go_left = vless(pick, left_chance);
        vf taken = vselect(go_left, left_chance, right.importance / total);
        pick = vmin(vselect(go_left, pick, pick - left_chance) / taken, vsplat(1 - ROUNDING));
        *chance = vselect(inner, *chance * taken, *chance);
        link = vselect_u(inner, vselect_u(go_left, left.link, right.link), link);
    }
    return link & ~LR_LINK_LEAF;
}

vf chance_of_picking(const lr_world *world, vu node, v3 from)
{
    vf chance = vsplat(1);
    for (vm below; vany(below = ~vis(node, 0));) {
        node_view own = view_node(world, node, from), sibling = view_node(world, node ^ 1, from);
        chance =
            vselect(below, chance * own.importance / (own.importance + sibling.importance), chance);
        node = own.parent;
    }
    return chance;
}
