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

/* What is known of the lights that one is to be chosen from. Half of the chance goes by their
 * unshadowed light, and half evenly to those that face the receiver: the brightest may be outside
 * the room. */
typedef struct {
    vf light, count;
} contest;

typedef struct {
    vf light, vote;
} entrant;

INLINE entrant entrant_of(vf brightness, vf facing)
{
    vf vote = vmin(10 * facing, vsplat(1)); /* less for light that only grazes */
    return (entrant){vmin(brightness * facing, vsplat(1e30F)), vkeep(vpositive(brightness), vote)};
}

INLINE void enter(contest *all, entrant one)
{
    all->light += one.light;
    all->count += one.vote;
}

INLINE vf chance_in(const contest *all, entrant one)
{
    return 0.5F * (one.light / (all->light + TINY) + one.vote / (all->count + TINY));
}

INLINE void divide_by_chance(light_sample *found, vf chance)
{
    found->weight = v3_scale(found->weight, vkeep(vless(vsplat(1e-20F), chance), 1 / chance));
}

INLINE entrant sun_entrant(const lr_sun *sun, const receiver *at)
{
    vf slack = vsqrt(vsplat(sun->spread * (2 - sun->spread)));
    return entrant_of(v3_mean(v3_splat(sun->irradiance)),
                      facing_share(at, v3_splat(sun->toward), slack));
}

static light_sample sample_suns(const lr_world *world, const receiver *at, vf pick, vpair spot)
{
    const lr_sun *suns = world->suns.items;
    if (world->suns.count == 1)
        return sample_sun(world, vsplat_u(0), spot);
    contest all = {0};
    for (size_t i = 0; i < world->suns.count; i++)
        enter(&all, sun_entrant(&suns[i], at));
    vu chosen = vsplat_u(0);
    vf chance = vsplat(0);
    for (uint32_t i = 0; i < world->suns.count; i++) {
        vf own = chance_in(&all, sun_entrant(&suns[i], at));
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
    if (world->light_nodes.items->link & LR_LINK_LEAF)
        return sample_one_light(world, vsplat_u(world->light_nodes.items->link & ~LR_LINK_LEAF),
                                at->point, time, spot);
    light_pick picked = pick_light(world, at, pick);
    light_sample found = sample_one_light(world, picked.light, at->point, time, spot);
    found.pdf *= picked.mis_chance;
    found.weight = v3_scale(found.weight, 1 / picked.chance);
    return found;
}

enum { MAX_CANDIDATES = 3 };

/* The last candidate's weight is still to be multiplied by about `radiance`. */
static light_sample keep_one(const light_sample *candidates, size_t count, vf radiance,
                             const receiver *at, vf pick)
{
    contest all = {0};
    entrant entrants[MAX_CANDIDATES];
    for (size_t i = 0; i < count; i++) {
        entrants[i] =
            entrant_of(v3_mean(candidates[i].weight) * (i + 1 < count ? vsplat(1) : radiance),
                       facing_share(at, candidates[i].direction, vsplat(0)));
        enter(&all, entrants[i]);
    }
    light_sample kept = candidates[0];
    vf chance = chance_in(&all, entrants[0]);
    pick -= chance;
    for (size_t i = 1; i < count; i++) {
        vf own = chance_in(&all, entrants[i]);
        kept = choose_light(vnegative(pick), kept, candidates[i]);
        chance = vselect(vnegative(pick), chance, own);
        pick -= own;
    }
    divide_by_chance(&kept, vkeep(vnegative(pick), chance));
    return kept;
}

light_sample sample_light(const lr_world *world, const receiver *at, vf time, vpair pick,
                          vpair spot)
{
    light_sample candidates[MAX_CANDIDATES];
    size_t count = 0;
    if (world->suns.count)
        candidates[count++] = sample_suns(world, at, pick.u, spot);
    if (world->sky_density.rows) {
        candidates[count] = sample_sky(world, spot);
        candidates[count++].primitive = vsplat_u(SKY_PRIMITIVE);
    }
    vf radiance = vsplat(1);
    if (world->lights.count) {
        candidates[count] = sample_tree(world, at, time, pick.u, spot);
        if (count)
            radiance =
                vmax(GATHER(lr_light, radiance, world->lights.items, candidates[count].light),
                     vsplat(1e-6F));
        count++;
    }
    if (!count)
        return distant_light(v3_zero(), v3_zero(), vsplat(0));
    light_sample found =
        count > 1 ? keep_one(candidates, count, radiance, at, pick.v) : candidates[0];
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
