/* The path tracer. At each bounce a path collects what glows there, aims a shadow ray at one light,
 * and scatters; the two ways of finding light are weighed by multiple importance sampling. */
#include "kernel/modes.h"
#include "kernel/shadow.h"

/* Sooner, Russian roulette adds more noise than it saves time. */
enum { FIRST_ROULETTE = 4 };

static void collect_emission(lr_batch *batch, const encounter *met, const vpath *path, vm glowing)
{
    v3 light = v3_keep(glowing, v3_mul(path->weight, emission_of(&met->material, met->at.front)));
    vm shared = glowing & vpositive(path->pdf);
    if (batch->world->lights.count && vany(shared)) {
        v3 bounced_at = v3_add_scaled(met->ray.origin, met->ray.direction, -path->travelled);
        vf other = light_pdf(batch->world, bounced_at, met->ray.direction,
                             load_times(batch, met->slots), &met->surface, shared);
        light = v3_scale(light, mis_weight(path->pdf, other));
    }
    add_radiance(batch, met->slots, light, batch->bounce);
}

static void sample_lights(lr_batch *batch, const encounter *met, const vpath *path, vm lanes)
{
    vu kind = met->material.kind;
    lanes &= ~(vis(kind, LR_METAL) | vis(kind, LR_DIELECTRIC) | vis(kind, LR_EMISSIVE));
    if (!vany(lanes))
        return;
    light_sample light = sample_light(
        batch->world, departure(met, vno_lanes()), load_times(batch, met->slots),
        draw_one(batch, path->random, FOR_LIGHT), draw_pair(batch, path->random, FOR_LIGHT_POINT));
    aim_at_light(batch, met, lanes, path->weight, &light);
}

/* Lights the `lanes`, scatters them and lists those that go on. Updates their `ray` and `path`, and
 * gives the lanes that cross the surface. */
INLINE vm bounce(lr_batch *batch, const encounter *met, vm lanes, vray *ray, vpath *path)
{
    if (batch->bounce + 1 >= (uint32_t)batch->frame->max_depth)
        return vno_lanes();
    if (light_group_count(batch->world))
        sample_lights(batch, met, path, lanes);
    vpair spot = draw_pair(batch, path->random, FOR_DIRECTION);
    scatter next = sample_book(&met->material, &met->at, spot);
    if (met->material.detailed) {
        scatter_numbers random = {spot, draw_one(batch, path->random, FOR_LOBE)};
        scatter detailed = next;
        sample_detailed(batch, &met->material, &met->at, &random, &detailed);
        next = detailed;
    }
    v3 weight = v3_mul(path->weight, next.weight);
    vm survives = lanes & vpositive(v3_mean(weight));
    if (batch->bounce >= FIRST_ROULETTE) {
        vf chance = vmin(v3_largest(weight), vsplat(1));
        survives &= vless(draw_one(batch, path->random, FOR_ROULETTE), chance);
        weight = v3_scale(weight, 1 / chance);
    }
    ray->origin = v3_select(lanes, departure(met, next.crosses), ray->origin);
    ray->direction = v3_select(lanes, next.direction, ray->direction);
    path->weight = v3_select(survives, weight, path->weight);
    path->pdf = vselect(lanes, next.pdf, path->pdf);
    path->travelled = vkeep(~lanes, path->travelled);
    append(&batch->next, survives & met->live, vload_u(met->slots));
    return survives & next.crosses;
}

static void shade(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                  slot_list *through)
{
    uint32_t traits = batch->world->palette->traits;
    for (size_t i = 0; i < rays->count; i += LANES) {
        encounter met;
        meet(batch, &batch->bank, geometry, rays, i, &met);
        vpath path = load_paths(batch, met.slots);
        vray ray = fresh_ray(met.ray.origin, met.ray.direction);
        vm passes = vno_lanes();
        if (traits & LR_TRAIT_PASSABLE)
            passes = passes_through(&met, draw_one(batch, path.random, FOR_OPACITY));
        record_guides(batch, &met, ~passes);
        vm glowing = vhas(met.material.traits, LR_TRAIT_EMITS) & ~passes;
        if (vany(glowing))
            collect_emission(batch, &met, &path, glowing);
        vm refracts = bounce(batch, &met, ~passes, &ray, &path);
        if (vany(passes)) {
            ray.origin = v3_select(passes, departure(&met, passes), ray.origin);
            path.travelled += vkeep(passes, met.ray.limit);
            append(through, passes & met.live, vload_u(met.slots));
        }
        note_crossing(batch, &batch->bank, &met, refracts, passes);
        store_rays(batch->bank.rays, met.slots, ray);
        store_paths(batch, met.slots, path);
    }
}

static void scatter_in_fog(lr_batch *batch, encounter *met, vm lanes, vu fog, vf distance,
                           vpath *path)
{
    vray ray = met->ray;
    met->surface =
        (surface){.point = v3_add_scaled(ray.origin, ray.direction, vkeep(lanes, distance))};
    met->facing = v3_zero();
    met->at = (arrival){.direction = ray.direction};
    load_material(batch->world->palette, fog, &met->material);
    detail_material(batch->world->palette, &(texture_place){.point = met->surface.point},
                    vno_lanes(), &met->material);
    record_guides(batch, met, lanes);
    bounce(batch, met, lanes, &ray, path);
    ray.limit = vselect(lanes, vsplat(FAR), ray.limit);
    ray.hit = vselect_u(lanes, vsplat_u(MISS), ray.hit);
    store_rays(batch->bank.rays, met->slots, ray);
}

/* Absorbs along each ray, and scatters those that fog stops short of their hit. */
static void cross_media(lr_batch *batch, slot_list *rays)
{
    size_t kept = 0;
    for (size_t i = 0; i < rays->count; i += LANES) {
        encounter met;
        met.slots = rays->slots + i;
        met.live = vfirst_lanes(rays->count - i);
        met.ray = load_rays(batch->bank.rays, met.slots);
        vpath path = load_paths(batch, met.slots);
        vpair random = draw_pair(batch, path.random, FOR_FOG);
        medium around =
            medium_around(batch->world, &batch->bank, met.slots, met.ray.origin, random.v);
        vf distance = -vlog(1 - random.u) / around.density;
        vm scatters = vpositive(around.density) & vless(distance, met.ray.limit);
        path.weight =
            v3_mul(path.weight,
                   transmittance(around.absorption, vselect(scatters, distance, met.ray.limit)));
        if (vany(scatters))
            scatter_in_fog(batch, &met, scatters, around.fog, distance, &path);
        store_paths(batch, met.slots, path);
        kept += vcompress(rays->slots + kept, met.live & ~scatters, vload_u(met.slots));
    }
    rays->count = kept;
    close_list(rays);
}

void trace_paths(lr_batch *batch)
{
    static const journey stages = {cross_media, add_sky, shade};
    for (; batch->next.count && !lr_cancelled(batch->frame->cancel); batch->bounce++) {
        follow(batch, &stages, &batch->bank, &batch->next);
        if (batch->shadowed.count)
            trace_shadows(batch);
    }
}
