/* The path tracer. At each bounce a path collects what glows there, aims a shadow ray at one light,
 * and scatters; the two ways of finding light are weighed by multiple importance sampling. */
#include "kernel/integrators/aovs.h"
#include "kernel/integrators/background.h"
#include "kernel/integrators/basic_path.h"
#include "kernel/integrators/catcher.h"
#include "kernel/integrators/caustics.h"
#include "kernel/integrators/guiding.h"
#include "kernel/integrators/integrators.h"
#include "kernel/integrators/media.h"
#include "kernel/integrators/roulette.h"
#include "kernel/integrators/shadow.h"
#include "kernel/integrators/transparency.h"
#include "kernel/integrators/vertex_log.h"
#include "kernel/lights/select.h"
#include "kernel/lights/sky.h"
#include "kernel/shading/sort.h"
#include "kernel/wavefront.h"

/* The lanes whose glow, if light sampling knows it, was counted in another way. */
static vm is_counted(const lr_batch *batch, const interaction *isect, const vpath *path, vm lanes)
{
    const lr_caustics *caustics = batch->context->caustics;
    vm caught = vhas(path->history, PATH_FROM_CATCHER);
    vm caustic = caustics ? vhas(path->history, PATH_CAUSTIC) : vno_lanes();
    lanes &= caught | caustic;
    if (!vany(lanes))
        return lanes;
    vu light = light_of(batch->world, &isect->surface, &lanes);
    return (lanes & caught) |
           (caustics ? is_carried(caustics, light, lanes & caustic) : vno_lanes());
}

static void collect_emission(lr_batch *batch, const interaction *isect, const vpath *path,
                             vm glowing)
{
    glowing &= ~is_counted(batch, isect, path, glowing);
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

static void sample_lights(lr_batch *batch, const interaction *isect, const vpath *path, vm lanes,
                          vm caught)
{
    lanes &= vhas(isect->material.traits, LR_EVALUATES);
    if (!vany(lanes))
        return;
    receiver at = {spawn_origin(isect, vno_lanes()), isect->incoming.normal,
                   vhas(isect->material.traits, LR_TRANSMITS) |
                       vhas(isect->material.traits, LR_IS_VOLUME)};
    light_sample light = {0};
    if (light_group_count(batch->world))
        light = sample_light(batch->world, &at, load_times(batch, isect->slots),
                             draw_pair(batch, path->random, FOR_LIGHT),
                             draw_pair(batch, path->random, FOR_LIGHT_POINT));
    vm windowed =
        windows_of(batch) ? sample_windows(batch, &at, path->random, &light) : vno_lanes();
    bsdf_value found = eval_bsdf(batch, &isect->material, &isect->incoming, light.direction);
    /* Windows take a share of what is left to bounces once the sky itself has been sampled. */
    if (vany(windowed))
        light.weight = v3_select(
            windowed, v3_mul(light.weight, sky_radiance(batch->world, light.direction, found.pdf)),
            light.weight);
    /* A catcher cannot know what its bounce would have hit, so it finds shapes by this alone. */
    vf share = mis_weight(light.pdf, vkeep(~caught | vis(light.instance, LR_NO_INDEX), found.pdf));
    vm caustic = vhas(path->history, PATH_GATHERED) & vpositive(found.specular);
    if (batch->context->caustics && vany(caustic))
        share *= 1 - vkeep(caustic, found.specular * carried_of_light(batch, &light));
    v3 weight = v3_mul(v3_mul(path->throughput, light.weight),
                       v3_scale(found.value, vmax(share, vsplat(0))));
    if (vany(caught))
        catch_light(batch, isect, caught, weight, &light);
    queue_shadow_ray(batch, isect, lanes, weight, &light);
}

/* The history after a bounce. One that mixes both kinds of lobe counts as either, at random. */
INLINE vu remember(const lr_batch *batch, const interaction *isect, const vpath *path,
                   const bsdf_sample *next, vm caught)
{
    vm specular = vless_equal(vsplat(1), next->specular);
    if (vany(vpositive(next->specular) & ~specular))
        specular = vless(draw_pair(batch, path->random, FOR_LOBE).v, next->specular);
    vu traits = isect->material.traits, before = path->history;
    vm gathered = vhas(before, PATH_GATHERED), on_surface = ~vhas(traits, LR_IS_VOLUME);
    vm glass = specular & (vhas(traits, LR_IS_CLEAR) | next->crosses | ~isect->incoming.front);
    vm smooth = specular & (~vhas(traits, LR_EVALUATES) | vhas(traits, LR_TRAIT_ALL_SPECULAR));
    vu after =
        before & ~(uint32_t)(PATH_GATHERED | PATH_CAUSTIC | PATH_CROSSED | PATH_FROM_CATCHER);
    return after | flag_if(vpositive(next->pdf), PATH_SCATTERED) |
           flag_if(~specular, PATH_DIFFUSE) | flag_if(~specular & on_surface, PATH_GATHERED) |
           flag_if(specular & gathered, PATH_GATHERED | PATH_CAUSTIC) |
           flag_if(~glass, PATH_OPAQUE) | flag_if(next->crosses, PATH_CROSSED) |
           flag_if(~smooth, PATH_HAS_GUIDES) | flag_if(caught, PATH_FROM_CATCHER);
}

static void log_bounce(lr_batch *batch, const interaction *isect, vm lanes, const vpath *before,
                       const bsdf_sample *next, vf pdf)
{
    vu flags = flag_if(receives_photons(&isect->material), LR_VERTEX_RECEIVES) |
               flag_if(~vhas(before->history, PATH_DIFFUSE), LR_VERTEX_IS_FIRST) |
               flag_if(vhas(isect->material.traits, LR_TRAIT_SPECULAR), LR_VERTEX_CASTS);
    log_vertices(batch, isect, lanes, flags,
                 v3_mean(v3_mul(before->throughput, isect->material.color)), next->direction,
                 vkeep(vhas(isect->material.traits, LR_IS_GUIDED), pdf));
}

/* Lights the `lanes`, scatters them and lists those that go on. Updates their `ray` and `path`, and
 * gives the lanes that cross the surface. */
INLINE vm bounce(lr_batch *batch, const interaction *isect, vm lanes, vray *ray, vpath *path)
{
    const lr_context *context = batch->context;
    if (batch->bounce + 1 >= (uint32_t)context->max_depth)
        return vno_lanes();
    bool has_lights = light_group_count(batch->world) || windows_of(batch);
    vm caught =
        batch->bounce ? vno_lanes() : lanes & vhas(isect->material.traits, LR_CATCHES_SHADOWS);
    if (has_lights)
        sample_lights(batch, isect, path, lanes, caught);
    vf pdf, chance = vsplat(1);
    bsdf_sample next;
    if (foci_of(batch)) {
        next = sample_guided(batch, isect, path->random, &pdf);
    } else {
        next = sample_bsdf(batch, &isect->material, &isect->incoming, path->random, has_lights);
        pdf = next.pdf;
    }
    if (vany(caught))
        catch_bounce(batch, isect, caught, path->throughput, &next);
    v3 weight = v3_mul(path->throughput, next.weight);
    vm survives = lanes & vpositive(v3_mean(weight));
    if (batch->bounce >= FIRST_ROULETTE) {
        chance = survival_chance(weight);
        /* A guided bounce has a low weight just where the light is. */
        if (foci_of(batch))
            chance =
                vmin(chance * vselect(vless(next.pdf, pdf), pdf / next.pdf, vsplat(1)), vsplat(1));
    }
    if (vany(vless(chance, vsplat(1)))) {
        survives &= vless(draw_one(batch, path->random, FOR_ROULETTE), chance);
        weight = v3_scale(weight, 1 / chance);
    }
    if (batch->keeps_history) {
        if (batch->log)
            log_bounce(batch, isect, lanes, path, &next, pdf);
        path->history =
            vselect_u(lanes, remember(batch, isect, path, &next, caught), path->history);
    }
    ray->origin = v3_select(lanes, spawn_origin(isect, next.crosses), ray->origin);
    ray->direction = v3_select(lanes, next.direction, ray->direction);
    path->throughput = v3_select(survives, weight, path->throughput);
    path->pdf = vselect(lanes, next.pdf, path->pdf);
    path->travelled = vkeep(~lanes, path->travelled);
    append(&batch->next, survives & isect->live, vload_u(isect->slots));
    return survives & next.crosses;
}

INLINE void record_passes(lr_batch *batch, const interaction *isect, const vpath *path, vm solid)
{
    if (!batch->context->aovs)
        return;
    record_aovs(batch, isect, solid);
    solid &= ~vhas(path->history, PATH_HAS_GUIDES);
    if (has_guides(batch) && vany(solid))
        store_guides(batch, isect->slots, solid, normal_aov(isect),
                     v3_mul(path->throughput, albedo_aov(isect)));
}

INLINE void collect_glow(lr_batch *batch, const interaction *isect, const vpath *path, vm lanes)
{
    vu traits = isect->material.traits;
    vm direct = ~vhas(path->history, PATH_DIFFUSE);
    vm glowing = lanes & (vhas(traits, LR_TRAIT_EMITS) | (vhas(traits, LR_TRAIT_UNLIT) & direct));
    if (vany(glowing))
        collect_emission(batch, isect, path, glowing);
}

/* Whether any lane looks for caustics here. `weight` gets what each counts for. */
INLINE bool seek_caustics(const lr_batch *batch, const interaction *isect, const vpath *path,
                          vm lanes, photon_request *request, v3 *weight)
{
    if (!batch->context->caustics || batch->bounce + 2 >= (uint32_t)batch->context->max_depth)
        return false;
    vm direct = ~vhas(path->history, PATH_DIFFUSE);
    lanes &= receives_photons(&isect->material);
    /* Where caustics are a small part of the light, few bounces need to look for them. */
    vf chance = vselect(direct, vsplat(1), vsplat(batch->context->caustics->lookup_chance));
    if (vany(lanes & vless(chance, vsplat(1))))
        lanes &= vless(draw_pair(batch, path->random, FOR_ROULETTE).v, chance);
    if (!vany(lanes))
        return false;
    request_photons(batch, isect, lanes, direct, request);
    *weight = v3_scale(path->throughput, 1 / chance);
    return true;
}

static void shade(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                  slot_list *through)
{
    if (is_basic(batch, geometry)) {
        shade_basic(batch, geometry, rays);
        return;
    }
    slot_list sorted;
    rays = sort_by_material(batch, geometry, rays, &sorted);
    bool may_pass = batch->world->material_table->traits & TRANSPARENCY_TRAITS;
    for (size_t i = 0; i < rays->count; i += LANES) {
        interaction isect;
        find_interaction(batch, &batch->bank, geometry, rays, i, &isect);
        vpath path = load_paths(batch, isect.slots);
        vray ray = new_ray(isect.ray.origin, isect.ray.direction);
        vm boundary = vno_lanes(),
           passes = may_pass ? skip_surface(batch, &isect, &path, &boundary) : boundary;
        collect_glow(batch, &isect, &path, ~passes);
        photon_request request;
        v3 weight = v3_zero();
        bool seeks = seek_caustics(batch, &isect, &path, ~passes, &request, &weight);
        if (may_pass)
            passes |= pass_through(batch, &isect, ~passes, &path);
        record_passes(batch, &isect, &path, ~passes);
        vm refracts = bounce(batch, &isect, ~passes, &ray, &path);
        if (seeks)
            add_radiance(batch, isect.slots,
                         v3_mul(weight, gather_photons(batch, &isect, &request)),
                         batch->bounce + 1);
        if (vany(passes)) {
            ray.origin = v3_select(passes, spawn_origin(&isect, passes), ray.origin);
            path.travelled += vkeep(passes, isect.ray.tmax);
            append(through, passes & isect.live, vload_u(isect.slots));
        }
        note_crossing(batch, &batch->bank, &isect, refracts, boundary);
        store_rays(batch->bank.rays, isect.slots, ray);
        store_paths(batch, isect.slots, path);
    }
}

static void bounce_in_fog(lr_batch *batch, interaction *isect, const medium_sample *where,
                          vpath *path)
{
    vray ray = isect->ray;
    scatter_in_fog(batch, where, isect);
    record_passes(batch, isect, path, where->scatters);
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

static bool needs_history(const lr_batch *batch)
{
    const lr_context *context = batch->context;
    return context->caustics || context->transparent || has_guides(batch) || batch->log ||
           batch->world->material_table->traits & (LR_TRAIT_PASSABLE | LR_TRAIT_UNLIT);
}

void trace_paths(lr_batch *batch)
{
    static const wavefront_stages stages = {
        .cross_media = cross_media, .escape = add_background, .arrive = shade};
    batch->keeps_history = needs_history(batch);
    if (has_catchers(batch))
        clear_catches(batch);
    for (; batch->next.count && !lr_cancelled(batch->context->cancel); batch->bounce++) {
        size_t logged = batch->log ? batch->log->count : 0;
        run_wavefront(batch, &stages, &batch->bank, &batch->next);
        if (batch->shadowed.count)
            trace_shadows(batch);
        if (!batch->bounce && has_catchers(batch))
            finish_catching(batch);
        if (batch->log)
            log_collected(batch, logged);
    }
}
