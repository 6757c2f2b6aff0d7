#include "kernel/lights/tree.h"

typedef struct {
    vf importance;
    v3 gap, direction;
    vf sine; /* of the angle that its bounding sphere fills; above 1 inside */
    vu link, parent;
} node_view;

/* Whether narrow beams from anywhere in a box all pass the viewer by. A bounding sphere says little
 * of the usual spots, which hang in a flat grid not far above what they light. */
INLINE vm beams_miss(v3 gap, v3 axis, v3 half_extent, vf tangent)
{
    vf depth = -v3_dot(gap, axis), thickness = v3_dot(v3_abs(axis), half_extent);
    vf beam = (depth + thickness) * tangent;
    v3 aside = v3_max(v3_sub(v3_abs(v3_add_scaled(gap, axis, depth)), half_extent), v3_zero());
    return vpositive(tangent) &
           vless(vfma(beam, beam, thickness * thickness), v3_dot(aside, aside));
}

/* The cosine of the least angle by which light from a node can miss the viewer, if that light
 * spills so far, and otherwise 0. */
INLINE vf cone_share(const lr_world *world, const indices *node, const node_view *view, vf spill)
{
    LOAD_FIELDS(row, lr_light_node, axis, 8, world->light_nodes.items, node->at);
    vf own_cosine = NUMBER(row, cosine), own_sine = vsafe_sqrt(1 - own_cosine * own_cosine);
    vf view_cosine = vsafe_sqrt(1 - view->sine * view->sine);
    vf wide_cosine = own_cosine * view_cosine - own_sine * view->sine;
    vf wide_sine = own_sine * view_cosine + own_cosine * view->sine;
    vf cosine = -v3_dot(VECTOR(row, axis), view->direction), sine = vsafe_sqrt(1 - cosine * cosine);
    vm within = vless_equal(wide_cosine, cosine) | vless_equal(wide_sine, vsplat(0)) |
                vless_equal(vsplat(1), view->sine);
    within &=
        ~beams_miss(view->gap, VECTOR(row, axis), VECTOR(row, half_extent), NUMBER(row, tangent));
    return vselect(within, vsplat(1), spill * (cosine * wide_cosine + sine * wide_sine));
}

INLINE node_view view_node(const lr_world *world, vu node, v3 from)
{
    indices index = spill(node);
    LOAD_FIELDS(row, lr_light_node, center, 8, world->light_nodes.items, index.at);
    v3 gap = v3_sub(VECTOR(row, center), from);
    vf squared = v3_dot(gap, gap) + TINY, nearness = 1 / vsqrt(squared);
    vf radius = NUMBER(row, radius);
    node_view view = {NUMBER(row, power) / vmax(squared, radius * radius),
                      gap,
                      v3_scale(gap, nearness),
                      vmin(radius * nearness, vsplat(2)),
                      INTEGER(row, link),
                      INTEGER(row, parent)};
    view.importance = vmin(view.importance, vsplat(1e30F));
    if (world->has_light_cones)
        view.importance *= cone_share(world, &index, &view, NUMBER(row, spill));
    view.importance = vmax(view.importance, vsplat(1e-30F));
    return view;
}

light_pick pick_light(const lr_world *world, const receiver *at, vf pick)
{
    vu link = vsplat_u(world->light_nodes.items->link);
    vf chance = vsplat(1), mis_chance = vsplat(1);
    for (vm inner; vany(inner = ~vhas(link, LR_LINK_LEAF));) {
        vu node = vselect_u(inner, link, vsplat_u(0));
        node_view left = view_node(world, node, at->point);
        node_view right = view_node(world, node + 1, at->point);
        vf left_weight = left.importance * facing_share(at, left.direction, left.sine);
        vf right_weight = right.importance * facing_share(at, right.direction, right.sine);
        vf per_total = 1 / (left_weight + right_weight), left_chance = left_weight * per_total;
        vm go_left = vless(pick, left_chance);
        vf taken = vselect(go_left, left_chance, right_weight * per_total);
        vf mis_taken = vselect(go_left, left.importance, right.importance) /
                       (left.importance + right.importance);
        pick =
            vmin(vselect(go_left, pick, pick - left_chance) / (taken + TINY), vsplat(1 - ROUNDING));
        chance = vselect(inner, chance * taken, chance);
        mis_chance = vselect(inner, mis_chance * mis_taken, mis_chance);
        link = vselect_u(inner, vselect_u(go_left, left.link, right.link), link);
    }
    return (light_pick){link & ~LR_LINK_LEAF, vmax(chance, vsplat(1e-12F)),
                        vmax(mis_chance, vsplat(1e-12F))};
}

vf chance_of_picking(const lr_world *world, vu node, v3 from)
{
    vf chance = vsplat(1);
    for (vm below; vany(below = ~vis(node, 0));) {
        node_view own = view_node(world, node, from), sibling = view_node(world, node ^ 1, from);
        chance = vselect(below, chance * (own.importance / (own.importance + sibling.importance)),
                         chance);
        node = own.parent;
    }
    return chance;
}
