#include "kernel/integrators/guiding.h"
#include "kernel/lights/sky.h"

/* The chance of keeping `other` rather than a sample through a window that would bring `light`. */
static vf chance_of_other(const lr_batch *batch, const receiver *at, vm is_inside,
                          const light_sample *other, vf light)
{
    const lr_world *world = batch->world;
    vm distant = vis(other->light, LR_NO_INDEX);
    vf own = v3_mean(other->weight) * facing_share(at, other->direction, vsplat(0));
    if (world->lights.count)
        own *= vselect(distant, vsplat(1),
                       GATHER(lr_light, radiance, world->lights.items,
                              vselect_u(distant, vsplat_u(0), other->light)));
    /* Indoors, a sun that shows in no window is most likely behind a wall. */
    vm walled = distant & is_inside &
                ~vpositive(portal_pdf(windows_of(batch), NULL, at->point, other->direction));
    own = vkeep(~walled, vmin(own, vsplat(1e30F)));
    /* In eighths, which a pixel's evenly spread samples meet exactly. */
    vf chance = vclamp(vround(8 * own / (own + light + TINY)) / 8, 0.125F, 0.875F);
    return vselect(vpositive(light), chance, vsplat(1));
}

vm sample_windows(const lr_batch *batch, const receiver *at, sampler random, light_sample *light)
{
    const lr_portals *windows = windows_of(batch);
    portal_weights weights = weigh_portals(windows, at);
    vpair pick = draw_pair(batch, random, FOR_WINDOW);
    vf picked;
    v3 direction = aim_at_portal(windows, &weights, at->point, pick.v * weights.sum,
                                 draw_pair(batch, random, FOR_LIGHT_POINT), &picked);
    /* A bounce cannot know the weights, so for MIS each window counts as always picked. */
    vf pdf = vkeep(vpositive(picked), usable_pdf(portal_pdf(windows, NULL, at->point, direction)));
    light_sample sky =
        distant_light(direction, weight_of_pdf(pdf * picked / (weights.sum + TINY)), pdf);
    sky.primitive = vsplat_u(SKY_PRIMITIVE);
    if (!light_group_count(batch->world)) {
        *light = sky;
        return vall_lanes();
    }
    vf brings = sky.weight.x * facing_share(at, direction, vsplat(0)) * batch->context->guide->sky;
    vf chance = chance_of_other(batch, at, weights.is_inside, light, brings);
    vm replaced = ~vless(pick.u, chance);
    *light = choose_light(replaced, sky, *light);
    light->weight = v3_scale(light->weight, 1 / vselect(replaced, 1 - chance, chance));
    return replaced;
}

bsdf_sample sample_guided(const lr_batch *batch, const interaction *isect, sampler random, vf *pdf)
{
    const lr_portals *foci = foci_of(batch);
    vu traits = isect->material.traits;
    vm guided = vhas(traits, LR_IS_GUIDED) & ~vhas(traits, LR_TRAIT_ALL_SPECULAR);
    receiver at = {isect->surface.point, isect->incoming.normal, vno_lanes()};
    portal_weights weights = weigh_portals(foci, &at);
    vf chance = vkeep(guided, LR_FOCUS_CHANCE * weights.sum), picked;

    vpair spot = draw_pair(batch, random, FOR_DIRECTION);
    vm follows = vless(spot.v, chance);
    spot.v = vselect(follows, spot.v, spot.v - chance) / vselect(follows, chance, 1 - chance);
    vf pick = foci->count > 1 ? draw_pair(batch, random, FOR_LIGHT).v * weights.sum : vsplat(0);
    bsdf_randoms numbers = {.direction = spot,
                            .is_given = follows,
                            .given = aim_at_portal(foci, &weights, at.point, pick, spot, &picked)};
    bsdf_sample next = sample_basic(&isect->material, &isect->incoming, spot, true);
    vf cosine = v3_dot(numbers.given, isect->incoming.normal);
    next.direction = v3_select(follows, numbers.given, next.direction);
    next.pdf = vselect(follows, cosine * (1 / PI), next.pdf);
    if (isect->material.detailed) {
        numbers.choice = draw_one(batch, random, FOR_LOBE);
        sample_detailed(batch, &isect->material, &isect->incoming, &numbers, &next);
    }

    vf aimed = vkeep(guided & ~next.crosses, portal_pdf(foci, &weights, at.point, next.direction));
    vm sharp = ~vpositive(next.pdf);
    *pdf = vkeep(~sharp, (1 - chance) * next.pdf + LR_FOCUS_CHANCE * aimed);
    vf scale = vselect(sharp, 1 / (1 - chance), next.pdf / *pdf);
    next.weight = v3_keep(~follows | (vpositive(cosine) & ~sharp), v3_scale(next.weight, scale));
    return next;
}
