#include "kernel/lights/portals.h"

INLINE vf distance_to_plane(const lr_portal *portal, v3 from)
{
    return v3_dot(v3_sub(v3_splat(portal->corner), from), v3_splat(portal->normal));
}

portal_weights weigh_portals(const lr_portals *portals, const receiver *at)
{
    portal_weights weights = {.is_inside = vall_lanes()};
    for (uint32_t i = 0; i < portals->count; i++) {
        const lr_portal *portal = &portals->items[i];
        vf distance = distance_to_plane(portal, at->point);
        v3 toward = v3_sub(v3_splat(portal->center), at->point);
        vf inverse = 1 / (v3_length(toward) + TINY);
        vf facing = facing_share(at, v3_scale(toward, inverse), portal->radius * inverse);
        weights.each[i] = vkeep(vless(vsplat(portal->clearance), distance),
                                portal->share * vmin(3 * facing, vsplat(1)));
        weights.sum += weights.each[i];
        weights.is_inside &= vless(vsplat(-portal->clearance), distance);
    }
    return weights;
}

/* A place along a column or a row, in cells. `cell` gets its whole part. */
INLINE vf draw_place(const uint32_t *tickets, vu list, vf random, vu *cell)
{
    vf place = random * LR_PORTAL_TICKETS;
    vu ticket = vtruncate(place) & (LR_PORTAL_TICKETS - 1);
    *cell = (vu)vgather(tickets, list * LR_PORTAL_TICKETS + ticket);
    /* Off the cell's edges, so that rounding cannot move the point to one with no tickets. */
    return vto_float(*cell) + vclamp(place - vto_float(ticket), 1e-3F, 0.999F);
}

v3 aim_at_portal(const lr_portals *portals, const portal_weights *weights, v3 from, vf pick,
                 vpair spot, vf *weight)
{
    vu index = vsplat_u(0), column, row;
    *weight = weights->each[0];
    for (uint32_t i = 1; i < portals->count; i++) {
        pick -= weights->each[i - 1];
        vm reached = ~vnegative(pick) & vpositive(weights->each[i]);
        index = vselect_u(reached, vsplat_u(i), index);
        *weight = vselect(reached, weights->each[i], *weight);
    }
    vf across = draw_place((const uint32_t *)portals->columns, index, spot.u, &column);
    vf down =
        draw_place((const uint32_t *)portals->rows, index * LR_PORTAL_SIDE + column, spot.v, &row);
    v3 target = v3_zero();
    for (uint32_t i = 0; i < portals->count; i++) {
        const lr_portal *portal = &portals->items[i];
        v3 own = v3_add_scaled(v3_splat(portal->corner), v3_splat(portal->across), across);
        target = v3_select(vis(index, i), v3_add_scaled(own, v3_splat(portal->down), down), target);
    }
    v3 toward = v3_sub(target, from);
    return v3_select(vpositive(*weight), v3_normalize(toward), v3_splat(portals->items->normal));
}

INLINE vf cells_along(v3 offset, const float edge[3])
{
    return v3_dot(offset, v3_splat(edge)) *
           (1 / (edge[0] * edge[0] + edge[1] * edge[1] + edge[2] * edge[2]));
}

INLINE vm is_on_grid(vf place)
{
    return vless(vabs(place - LR_PORTAL_SIDE / 2.F), vsplat(LR_PORTAL_SIDE / 2.F));
}

vf portal_pdf(const lr_portals *portals, const portal_weights *weights, v3 from, v3 direction)
{
    vf pdf = vsplat(0);
    for (uint32_t i = 0; i < portals->count; i++) {
        const lr_portal *portal = &portals->items[i];
        vf distance = distance_to_plane(portal, from),
           inverse = 1 / v3_dot(direction, v3_splat(portal->normal)), t = distance * inverse;
        v3 offset = v3_add_scaled(v3_sub(from, v3_splat(portal->corner)), direction, t);
        vf across = cells_along(offset, portal->across), down = cells_along(offset, portal->down);
        vm crosses = vless(vsplat(portal->clearance), distance) & vpositive(t) &
                     is_on_grid(across) & is_on_grid(down);
        vu cell =
            vtruncate(vkeep(crosses, across)) * LR_PORTAL_SIDE + vtruncate(vkeep(crosses, down));
        vf own = vkeep(crosses, vgather(portal->density, cell) * t * t * inverse);
        pdf += weights ? own * weights->each[i] : own;
    }
    return pdf;
}
