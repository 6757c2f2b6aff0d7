#include "kernel/light.h"

#include "kernel/track.h"

/* ---- Picking a light ---- */

typedef struct {
    vf importance;
    vu link, parent;
} node_view;

INLINE node_view view_node(const lr_world *world, vu node, v3 from)
{
    vf f[8];
    vload_rows8(world->light_nodes.items, 8, spill(node).at, f);
    v3 gap = v3_sub(v3_from(f), from);
    vf importance = f[4] / (vmax(v3_dot(gap, gap), f[3]) + TINY);
    return (node_view){vclamp(importance, 1e-30F, 1e30F), (vu)f[5], (vu)f[6]};
}

static vu pick_light(const lr_world *world, v3 from, vf pick, vf *chance)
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

static vf chance_of_picking(const lr_world *world, vu node, v3 from)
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

/* ---- A point on it ---- */

typedef struct {
    vmatrix frame;
    vu kind, node;
    vf rest[4]; /* lr_light's union */
} placed_light;

INLINE placed_light place_light(const lr_world *world, vu light, vf time)
{
    vf f[8];
    vload_rows8(world->lights.items, 8, spill(light).at, f);
    return (placed_light){
        track_at(world, (vu)f[0], (vu)f[1], time), (vu)f[2], (vu)f[3], {f[4], f[5], f[6], f[7]}};
}

/* A sphere seen from outside is sampled over the cone that it fills. Gives 1 - cos for that. */
INLINE vf cone_drop(const placed_light *light, v3 from, vm *in_cone)
{
    v3 gap = v3_sub(light->frame.origin, from);
    vf sine_squared = v3_dot(light->frame.x, light->frame.x) / v3_dot(gap, gap);
    *in_cone = vis(light->kind, LR_LIGHT_SPHERE) & vless(sine_squared, vsplat(0.9999F));
    return sine_squared / (1 + vsafe_sqrt(1 - sine_squared));
}

/* How often a cylinder's caps are sampled rather than its side. */
INLINE vf cap_chance(const vmatrix *frame)
{
    vf radius = v3_length(frame->x);
    return radius / (radius + v3_length(frame->y));
}

INLINE vm is_flat(vu kind)
{
    return vis(kind, LR_LIGHT_TRIANGLE) | vis(kind, LR_LIGHT_DISK);
}

/* A point on the unit shape, with its outward normal. */
INLINE v3 unit_point(const placed_light *light, vpair spot, v3 *normal)
{
    vf zero = vsplat(0), root = vsqrt(spot.u);
    v3 rim = polar_direction(zero, vsplat(1), spot.v), up = {zero, vsplat(1), zero};
    v3 point = v3_select(vis(light->kind, LR_LIGHT_TRIANGLE),
                         (v3){root * (1 - spot.v), zero, root * spot.v}, v3_scale(rim, root));
    *normal = up;
    vm flat = is_flat(light->kind);
    if (!vany(~flat))
        return point;
    vf caps = cap_chance(&light->frame), across = 2 * spot.u / caps - 1;
    v3 cap = v3_scale(rim, vsqrt(vabs(across))),
       side = {rim.x, (spot.u - caps) / (1 - caps), rim.z};
    cap.y = vkeep(vpositive(across), vsplat(1));
    vm cylinder = vis(light->kind, LR_LIGHT_CYLINDER), on_cap = vless(spot.u, caps);
    v3 round = sphere_point(spot.u, spot.v);
    *normal = v3_select(
        flat, up, v3_select(cylinder, v3_select(on_cap, v3_flip_sign(up, across), rim), round));
    return v3_select(flat, point, v3_select(cylinder, v3_select(on_cap, cap, side), round));
}

/* Per solid angle, for a point `gap` away where the world's normal is `normal`. */
INLINE vf area_pdf(const placed_light *light, v3 gap, v3 normal)
{
    v3 unit_normal = matrix_dots(&light->frame, normal);
    vf length = v3_length(unit_normal), squared = v3_dot(gap, gap);
    vf caps = cap_chance(&light->frame);
    vf cylinder = vselect(vless(0.5F * length, vabs(unit_normal.y)), caps, 1 - caps) * (0.5F / PI);
    vf density = vselect(vis(light->kind, LR_LIGHT_CYLINDER), cylinder, vsplat(0.25F / PI));
    density = vselect(vis(light->kind, LR_LIGHT_DISK), vsplat(1 / PI), density);
    density = vselect(vis(light->kind, LR_LIGHT_TRIANGLE), vsplat(2), density);
    vf per_area = density * (length / vabs(matrix_determinant(&light->frame)));
    return per_area * squared * (vsqrt(squared) / vabs(v3_dot(gap, normal)));
}

/* Zero in place of the infinity or NaN of a light seen edge-on, or with no area. */
INLINE vf usable(vf pdf)
{
    return vkeep(vless(pdf, vsplat(1e30F)), pdf);
}

static light_sample sample_shape(const placed_light *light, v3 from, vpair spot)
{
    vm in_cone;
    vf drop = cone_drop(light, from, &in_cone);
    light_sample found = {.instance = (vu)light->rest[0], .primitive = (vu)light->rest[1]};
    if (vany(~in_cone)) {
        v3 normal, point = unit_point(light, spot, &normal);
        v3 gap = v3_add(matrix_vector(&light->frame, point), v3_sub(light->frame.origin, from));
        vmatrix dual = matrix_dual(&light->frame);
        normal = v3_normalize(matrix_vector(&dual, normal));
        found.direction = v3_normalize(gap);
        found.limit = 1.01F * v3_length(gap);
        found.pdf = area_pdf(light, gap, normal);
        found.side = vkeep(~is_flat(light->kind), vflip_sign(vsplat(1), v3_dot(gap, normal)));
    }
    if (vany(in_cone)) {
        v3 gap = v3_sub(light->frame.origin, from);
        light_sample cone = found;
        cone.direction = direction_around(v3_normalize(gap), spot.u * drop, spot.v);
        cone.limit = 1.01F * v3_length(gap);
        cone.pdf = (0.5F / PI) / drop;
        cone.side = vsplat(-1);
        found = choose_light(in_cone, cone, found);
    }
    found.pdf = usable(found.pdf);
    found.weight = v3_grey(vkeep(vless(vsplat(1e-20F), found.pdf), 1 / found.pdf));
    return found;
}

static light_sample sample_point(const placed_light *light, v3 from)
{
    v3 gap = v3_sub(light->frame.origin, from), direction = v3_normalize(gap);
    vf squared = v3_dot(gap, gap);
    vm lit = vless_equal(light->rest[3], -v3_dot(direction, v3_normalize(light->frame.y))) &
             vless(vsplat(1e-24F), squared);
    light_sample found = distant_light(
        direction, v3_keep(lit, v3_scale(v3_from(light->rest), 1 / squared)), vsplat(0));
    /* A light set right on a ceiling is not shadowed by it. */
    found.limit = vsqrt(squared) * (1 - 1e-4F);
    return found;
}

light_sample sample_one_light(const lr_world *world, vu light, v3 from, vf time, vpair spot)
{
    placed_light placed = place_light(world, light, time);
    vm point = vis(placed.kind, LR_LIGHT_POINT);
    if (!vany(~point))
        return sample_point(&placed, from);
    light_sample found = sample_shape(&placed, from, spot);
    return vany(point) ? choose_light(point, sample_point(&placed, from), found) : found;
}

light_sample sample_light(const lr_world *world, v3 from, vf time, vf pick, vpair spot)
{
    float groups = (float)light_group_count(world);
    vu group = vtruncate(vmin(pick * groups, vsplat(groups - 1)));
    vm sun = vless_i((vi)group, (vi)vsplat_u((uint32_t)world->suns.count));
    vm sky = world->sky_density.rows ? vis(group, (uint32_t)world->suns.count) : vno_lanes();
    vm local = ~(sun | sky);
    vf chance = vsplat(1);
    light_sample found = distant_light(v3_zero(), v3_zero(), vsplat(0));
    if (vany(local)) {
        vu light = pick_light(world, from, pick * groups - vto_float(group), &chance);
        found = sample_one_light(world, light, from, time, spot);
    }
    if (vany(sun))
        found =
            choose_light(sun, sample_sun(world, vselect_u(sun, group, vsplat_u(0)), spot), found);
    if (vany(sky))
        found = choose_light(sky, sample_sky(world, spot), found);
    chance = vselect(local, vmax(chance, vsplat(1e-12F)), vsplat(1)) / groups;
    found.pdf *= chance;
    found.weight = v3_scale(found.weight, 1 / chance);
    return found;
}

/* The light that a hit primitive is, in the lanes where it is one. */
static vu light_of(const lr_world *world, const surface *hit, vm *lanes)
{
    vf f[4];
    vload_rows4(&world->instances.items->geometry, 8, spill(hit->instance).at, f);
    vu first = (vu)f[1], ranks = (vu)f[2], rank = hit->primitive;
    *lanes &= ~vis(first, LR_NO_INDEX);
    vm ranked = *lanes & ~vis(ranks, LR_NO_INDEX);
    if (vany(ranked))
        rank = vselect_u(
            ranked, (vu)vgather(world->ranks.items, vselect_u(ranked, ranks + rank, vsplat_u(0))),
            rank);
    return vselect_u(*lanes, first + rank, vsplat_u(0));
}

vf light_pdf(const lr_world *world, v3 from, v3 direction, vf time, const surface *hit, vm lanes)
{
    vu index = light_of(world, hit, &lanes);
    if (!vany(lanes))
        return vsplat(0);
    placed_light light = place_light(world, index, time);
    vm in_cone, going_in = vnegative(v3_dot(direction, hit->normal)) ^ hit->inverted;
    vf cone_pdf = (0.5F / PI) / cone_drop(&light, from, &in_cone);
    vf pdf = vselect(in_cone, vkeep(going_in, cone_pdf),
                     area_pdf(&light, v3_sub(hit->point, from), hit->normal));
    return vkeep(lanes, usable(pdf) * chance_of_picking(world, light.node, from) /
                            (float)light_group_count(world));
}
