#include "kernel/lights/select.h"
#include "kernel/lights/sky.h"
#include "kernel/lights/sun.h"
#include "kernel/lights/tree.h"
#include "kernel/track.h"

static const light_class *const classes[] = {
#define X(KIND, name) [LR_LIGHT_##KIND] = &name##_light,
    LR_LIGHT_KINDS(X)
#undef X
};

INLINE placed_light place_light(const lr_world *world, vu light, vf time)
{
    indices index = spill(light);
    LOAD_FIELDS(row, lr_light, track, 4, world->lights.items, index.at);
    return (placed_light){
        track_at(world, INTEGER(row, track.first), INTEGER(row, track.segments), time),
        INTEGER(row, kind), INTEGER(row, node), index};
}

/* Takes the lanes of one kind out of `left`, which must have some. */
INLINE const light_class *next_kind(const placed_light *light, vm *left, vm *lanes)
{
    uint32_t kind = light->kind[__builtin_ctz(vbits(*left))];
    *lanes = *left & vis(light->kind, kind);
    *left &= ~*lanes;
    return classes[kind];
}

light_sample sample_one_light(const lr_world *world, vu light, v3 from, vf time, vpair spot)
{
    placed_light placed = place_light(world, light, time);
    vm lanes, left = vall_lanes();
    const light_class *kind = next_kind(&placed, &left, &lanes);
    light_sample found = kind->sample(world, &placed, lanes, from, spot);
    while (vany(left)) {
        kind = next_kind(&placed, &left, &lanes);
        found = choose_light(lanes, kind->sample(world, &placed, lanes, from, spot), found);
    }
    found.light = light;
    return found;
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

vu light_of(const lr_world *world, const surface *hit, vm *lanes)
{
    LOAD_FIELDS(row, lr_instance, geometry, 4, world->instances.items, spill(hit->instance).at);
    vu first = INTEGER(row, first_light), ranks = INTEGER(row, ranks), rank = hit->primitive;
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
    vf pdf = vsplat(0);
    for (vm own, left = lanes; vany(left);) {
        const light_class *kind = next_kind(&light, &left, &own);
        pdf = vselect(own, kind->pdf(world, &light, own, from, direction, hit), pdf);
    }
    return vkeep(lanes, pdf * chance_of_picking(world, light.node, from) /
                            (float)light_group_count(world));
}
