/* The path tracer. At each bounce a path collects what glows there, aims a shadow ray at one light,
 * and scatters; the two ways of finding light are weighed by multiple importance sampling. */
#include "kernel/integrators/aovs.h"
#include "kernel/integrators/background.h"
#include "kernel/integrators/integrators.h"
#include "kernel/integrators/media.h"
#include "kernel/integrators/shadow.h"
#include "kernel/lights/select.h"
#include "kernel/wavefront.h"

/* Sooner, Russian roulette adds more noise than it saves time. */
enum { FIRST_ROULETTE = 4 };

static void collect_emission(lr_batch *batch, const interaction *isect, const vpath *path,
                             vm glowing)
{
    v3 light = v3_keep(
        glowing, v3_mul(path->throughput, emission_of(&isect->material, isect->incoming.front)));
    vm shared = glowing & vpositive(path->pdf);
    if (batch->world->lights.count && vany(shared)) {
        v3 bounced_at = v3_add_scaled(isect->ray.origin, isect->ray.direction, -path->travelled);
        vf other = light_pdf(batch->world, bounced_at, isect->ray.direction,
                             load_times(batch, isect->slots), &isect->surface, shared);
        light = v3_scale(light, mis_weight(path->pdf, other));
    }
    add_radiance(batch, isect->slots, light, batch->bounce);
}

static void sample_lights(lr_batch *batch, const interaction *isect, const vpath *path, vm lanes)
{
    lanes &= vhas(isect->material.traits, LR_EVALUATES);
    if (!vany(lanes))
        return;
    receiver at = {spawn_origin(isect, vno_lanes()), isect->incoming.normal,
                   vhas(isect->material.traits, LR_TRANSMITS) |
                       vhas(isect->material.traits, LR_IS_VOLUME)};
    light_sample light = sample_light(batch->world, &at, load_times(batch, isect->slots),
                                      draw_pair(batch, path->random, FOR_LIGHT),
                                      draw_pair(batch, path->random, FOR_LIGHT_POINT));
    bsdf_value found = eval_bsdf(batch, &isect->material, &isect->incoming, light.direction);
    v3 weight = v3_mul(v3_mul(path->throughput, light.weight),
                       v3_scale(found.value, mis_weight(light.pdf, found.pdf)));
    queue_shadow_ray(batch, isect, lanes, weight, &light);
}

/* Lights the `lanes`, scatters them and lists those that go on. Updates their `ray` and `path`, and
 * gives the lanes that cross the surface. */
INLINE vm bounce(lr_batch *batch, const interaction *isect, vm lanes, vray *ray, vpath *path)
{
    if (batch->bounce + 1 >= (uint32_t)batch->context->max_depth)
        return vno_lanes();
    if (light_group_count(batch->world))
        sample_lights(batch, isect, path, lanes);
    vpair spot = draw_pair(batch, path->random, FOR_DIRECTION);
    bsdf_sample next = sample_basic(&isect->material, &isect->incoming, spot);
    if (isect->material.detailed) {
        bsdf_randoms random = {spot, draw_one(batch, path->random, FOR_LOBE)};
        bsdf_sample detailed = next;
        sample_detailed(batch, &isect->material, &isect->incoming, &random, &detailed);
        next = detailed;
    }
    v3 weight = v3_mul(path->throughput, next.weight);
    vm survives = lanes & vpositive(v3_mean(weight));
    if (batch->bounce >= FIRST_ROULETTE) {
        vf chance = vmin(v3_largest(weight), vsplat(1));
        survives &= vless(draw_one(batch, path->random, FOR_ROULETTE), chance);
        weight = v3_scale(weight, 1 / chance);
    }
    ray->origin = v3_select(lanes, spawn_origin(isect, next.crosses), ray->origin);
    ray->direction = v3_select(lanes, next.direction, ray->direction);
    path->throughput = v3_select(survives, weight, path->throughput);
    path->pdf = vselect(lanes, next.pdf, path->pdf);
    path->travelled = vkeep(~lanes, path->travelled);
    append(&batch->next, survives & isect->live, vload_u(isect->slots));
    return survives & next.crosses;
}

static void shade(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                  slot_list *through)
{
    uint32_t traits = batch->world->material_table->traits;
    for (size_t i = 0; i < rays->count; i += LANES) {
        interaction isect;
        find_interaction(batch, &batch->bank, geometry, rays, i, &isect);
        vpath path = load_paths(batch, isect.slots);
        vray ray = new_ray(isect.ray.origin, isect.ray.direction);
        vm passes = vno_lanes();
        if (traits & LR_TRAIT_PASSABLE)
            passes = passes_through(&isect, draw_one(batch, path.random, FOR_OPACITY));
        record_aovs(batch, &isect, ~passes);
        vm glowing = vhas(isect.material.traits, LR_TRAIT_EMITS) & ~passes;
        if (vany(glowing))
            collect_emission(batch, &isect, &path, glowing);
        vm refracts = bounce(batch, &isect, ~passes, &ray, &path);
        if (vany(passes)) {
            ray.origin = v3_select(passes, spawn_origin(&isect, passes), ray.origin);
            path.travelled += vkeep(passes, isect.ray.tmax);
            append(through, passes & isect.live, vload_u(isect.slots));
        }
        note_crossing(batch, &batch->bank, &isect, refracts, passes);
        store_rays(batch->bank.rays, isect.slots, ray);
        store_paths(batch, isect.slots, path);
    }
}

static void bounce_in_fog(lr_batch *batch, interaction *isect, const medium_sample *where,
                          vpath *path)
{
    vray ray = isect->ray;
    scatter_in_fog(batch, where, isect);
    record_aovs(batch, isect, where->scatters);
    bounce(batch, isect, where->scatters, &ray, path);
    ray.tmax = vselect(where->scatters, vsplat(FAR), ray.tmax);
    ray.hit = vselect_u(where->scatters, vsplat_u(MISS), ray.hit);
    store_rays(batch->bank.rays, isect->slots, ray);
}

/* Absorbs along each ray, and scatters those that fog stops short of their hit. */
static void cross_media(lr_batch *batch, slot_list *rays)
{
    size_t kept = 0;
    for (size_t i = 0; i < rays->count; i += LANES) {
        interaction isect;
        isect.slots = rays->slots + i;
        isect.live = vfirst_lanes(rays->count - i);
        isect.ray = load_rays(batch->bank.rays, isect.slots);
        vpath path = load_paths(batch, isect.slots);
        medium_sample found = sample_media(batch, isect.slots, &isect.ray, path.random);
        if (vany(vpositive(v3_largest(found.emission))))
            add_radiance(batch, isect.slots, v3_mul(path.throughput, found.emission),
                         batch->bounce);
        path.throughput = v3_mul(path.throughput, found.weight);
        if (vany(found.scatters))
            bounce_in_fog(batch, &isect, &found, &path);
        store_paths(batch, isect.slots, path);
        kept += vcompress(rays->slots + kept, isect.live & ~found.scatters, vload_u(isect.slots));
    }
    rays->count = kept;
    close_list(rays);
}

void trace_paths(lr_batch *batch)
{
    static const wavefront_stages stages = {cross_media, add_background, shade};
    for (; batch->next.count && !lr_cancelled(batch->context->cancel); batch->bounce++) {
        run_wavefront(batch, &stages, &batch->bank, &batch->next);
        if (batch->shadowed.count)
            trace_shadows(batch);
    }
}
