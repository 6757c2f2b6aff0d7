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

/* What is known of some lights, before a shadow ray is cast. */
typedef struct {
    vf light; /* unshadowed */
    vf votes; /* 1 for each that faces the receiver; less if it only grazes */
} prospect;

INLINE prospect prospect_of(vf brightness, vf facing)
{
    return (prospect){vmin(brightness * facing, vsplat(1e30F)),
                      vkeep(vpositive(brightness), vmin(10 * facing, vsplat(1)))};
}

INLINE prospect sample_prospect(const light_sample *found, const receiver *at, vf radiance)
{
    return prospect_of(v3_mean(found->weight) * radiance,
                       facing_share(at, found->direction, vsplat(0)));
}

INLINE prospect sun_prospect(const lr_sun *sun, const receiver *at)
{
    vf slack = vsqrt(vsplat(sun->spread * (2 - sun->spread)));
    return prospect_of(v3_mean(v3_splat(sun->irradiance)),
                       facing_share(at, v3_splat(sun->toward), slack));
}

INLINE prospect together(prospect a, prospect b)
{
    return (prospect){a.light + b.light, a.votes + b.votes};
}

INLINE vf even_chance(prospect one, prospect all)
{
    return one.votes / (all.votes + TINY);
}

/* Only half of the chance goes by unshadowed light, since the brightest may be in shadow. */
INLINE vf chance_of(prospect one, prospect all)
{
    return 0.5F * (one.light / (all.light + TINY) + even_chance(one, all));
}

INLINE void divide_by_chance(light_sample *found, vf chance)
{
    found->weight = v3_scale(found->weight, vkeep(vless(vsplat(1e-20F), chance), 1 / chance));
}

/* To eighths, which a pixel's evenly spread samples meet exactly. Nothing becomes 0 or 1. */
INLINE vf rounded_chance(vf chance)
{
    return vselect(vless(vabs(chance - 0.5F), vsplat(7.F / 16)), vround(8 * chance) / 8, chance);
}

INLINE light_sample keep_one(light_sample first, light_sample second, vf chance, vf pick)
{
    vm keeps_first = vless(pick, chance);
    light_sample kept = choose_light(keeps_first, first, second);
    divide_by_chance(&kept, vselect(keeps_first, chance, 1 - chance));
    return kept;
}

static light_sample sample_suns(const lr_world *world, const receiver *at, vf pick, vpair spot,
                                prospect *all)
{
    const lr_sun *suns = world->suns.items;
    if (world->suns.count == 1) {
        *all = sun_prospect(suns, at);
        return sample_sun(world, vsplat_u(0), spot);
    }
    for (size_t i = 0; i < world->suns.count; i++)
        *all = together(*all, sun_prospect(&suns[i], at));
    vu chosen = vsplat_u(0);
    vf chance = vsplat(0);
    for (uint32_t i = 0; i < world->suns.count; i++) {
        vf own = chance_of(sun_prospect(&suns[i], at), *all);
        vm reached = ~vnegative(pick);
        chosen = vselect_u(reached, vsplat_u(i), chosen);
        chance = vselect(reached, own, chance);
        pick -= own;
    }
    light_sample found = sample_sun(world, chosen, spot);
    divide_by_chance(&found, vkeep(vnegative(pick), chance));
    return found;
}

static light_sample sample_tree(const lr_world *world, const receiver *at, vf time, vf pick,
                                vpair spot)
{
    uint32_t root = world->light_nodes.items->link;
    if (root & LR_LINK_LEAF)
        return sample_one_light(world, vsplat_u(root & ~LR_LINK_LEAF), at->point, time, spot);
    light_pick picked = pick_light(world, at, pick);
    light_sample found = sample_one_light(world, picked.light, at->point, time, spot);
    found.pdf *= picked.mis_chance;
    found.weight = v3_scale(found.weight, 1 / picked.chance);
    return found;
}

/* For a world that has suns or a sampled sky. */
static light_sample sample_any(const lr_world *world, const receiver *at, vf time, vpair pick,
                               vpair spot)
{
    prospect of_suns = {0}, of_sky = {0};
    light_sample distant = {0}, sky = {0}, local = {0};
    if (world->suns.count)
        distant = sample_suns(world, at, pick.v, spot, &of_suns);
    if (world->sky_density.rows) {
        sky = sample_sky(world, spot);
        sky.primitive = vsplat_u(SKY_PRIMITIVE);
        of_sky = sample_prospect(&sky, at, vsplat(1));
    }
    prospect of_distant = together(of_suns, of_sky);
    vf local_chance = vsplat(0);
    if (world->lights.count) {
        local = sample_tree(world, at, time, pick.v, spot);
        vf radiance = GATHER(lr_light, radiance, world->lights.items, local.light);
        prospect own = sample_prospect(&local, at, vmax(radiance, vsplat(1e-6F)));
        prospect all = together(own, of_distant);
        /* Never less than an even share: lamps may be in a room that keeps a brighter sun out. */
        local_chance = rounded_chance(vmax(chance_of(own, all), even_chance(own, all)));
    }
    if (world->sky_density.rows && world->suns.count) {
        vf rest = (pick.u - local_chance) / (1 - local_chance + TINY);
        distant = keep_one(distant, sky, rounded_chance(chance_of(of_suns, of_distant)), rest);
    } else if (world->sky_density.rows) {
        distant = sky;
    }
    return world->lights.count ? keep_one(local, distant, local_chance, pick.u) : distant;
}

light_sample sample_light(const lr_world *world, const receiver *at, vf time, vpair pick,
                          vpair spot)
{
    if (world->lights.count && light_group_count(world) == 1)
        return sample_tree(world, at, time, pick.u, spot);
    light_sample found = sample_any(world, at, time, pick, spot);
    found.pdf *= 1 / (float)light_group_count(world);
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
