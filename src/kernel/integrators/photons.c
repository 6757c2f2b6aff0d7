/* Photons: light that leaves a small source, bounces off specular lobes alone, and is stored
 * wherever it lands after that. A photon's pdf holds the product of the squared index ratios on its
 * way. */
#include "kernel/integrators/caustics.h"
#include "kernel/integrators/dim.h"
#include "kernel/integrators/integrators.h"
#include "kernel/integrators/launch.h"
#include "kernel/integrators/transparency.h"
#include "kernel/integrators/vertex_log.h"
#include "kernel/wavefront.h"

enum { FIRST_ROULETTE = 6 };

static void land(lr_batch *batch, const interaction *isect, vm lanes, const vpath *path)
{
    /* Paths from the camera do not scale radiance as they refract, so photons must, to agree. */
    vf scale =
        vselect(vhas(path->history, PHOTON_FROM_POINT), vmin(path->pdf, vsplat(1)), path->pdf);
    v3 flux = v3_scale(path->throughput, scale);
    lanes &= isect->live & vless(v3_mean(flux), vsplat(1e30F));
    if (batch->bins)
        store_photons(batch, isect, lanes, flux);
    else
        log_vertices(batch, isect, lanes, vsplat_u(0), v3_mean(flux), v3_zero(), vsplat(0));
}

/* Schlick's formula differs on the two sides of the book's glass. Camera paths come from the other
 * side, and it is their value that photons must give. */
static vf reversed_transmittance(const interaction *isect, const bsdf_sample *next, vf ratio)
{
    vf forward = 1 - glass_reflectance(isect->incoming.cosine, ratio);
    vf backward =
        1 - glass_reflectance(vabs(v3_dot(next->direction, isect->incoming.normal)), 1 / ratio);
    return vselect(next->crosses & vhas(isect->material.traits, LR_IS_BASIC),
                   backward / vmax(forward, vsplat(0.05F)), vsplat(1));
}

/* Gives the lanes that cross the surface. */
static vm bounce(lr_batch *batch, interaction *isect, vm lanes, vray *ray, vpath *path)
{
    lanes &= vhas(isect->material.traits, LR_TRAIT_SPECULAR);
    if (!vany(lanes) || batch->bounce + 2 > (uint32_t)batch->context->max_depth)
        return vno_lanes();
    isect->incoming.specular_only = true;
    bsdf_sample next = sample_bsdf(batch, &isect->material, &isect->incoming, path->random, false);
    vf ratio = index_ratio(isect->material.ior, isect->incoming.front);
    v3 weight = v3_scale(next.weight, next.specular * reversed_transmittance(isect, &next, ratio));
    lanes &= vpositive(v3_mean(weight));
    if (batch->bounce >= FIRST_ROULETTE) {
        vf chance = vmin(v3_largest(weight), vsplat(1));
        lanes &= vless(draw_one(batch, path->random, FOR_ROULETTE), chance);
        weight = v3_scale(weight, 1 / chance);
    }
    ray->origin = v3_select(lanes, spawn_origin(isect, next.crosses), ray->origin);
    ray->direction = v3_select(lanes, next.direction, ray->direction);
    path->throughput = v3_select(lanes, v3_mul(path->throughput, weight), path->throughput);
    path->pdf = vselect(lanes & next.crosses, path->pdf * ratio * ratio, path->pdf);
    append(&batch->next, lanes & isect->live, vload_u(isect->slots));
    return lanes & next.crosses;
}

static void arrive(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                   slot_list *through)
{
    bool may_pass = batch->world->material_table->traits & TRANSPARENCY_TRAITS;
    for (size_t i = 0; i < rays->count; i += LANES) {
        interaction isect;
        find_interaction(batch, &batch->bank, geometry, rays, i, &isect);
        vpath path = load_paths(batch, isect.slots);
        vray ray = new_ray(isect.ray.origin, isect.ray.direction);
        vm boundary = vno_lanes(),
           passes = may_pass ? skip_surface(batch, &isect, &path, &boundary) : boundary;
        vm lands = ~passes & receives_photons(&isect.material);
        if (batch->bounce > 1 && vany(lands))
            land(batch, &isect, lands, &path);
        if (may_pass)
            passes |= pass_through(batch, &isect, ~passes, &path);
        vm refracts = bounce(batch, &isect, ~passes, &ray, &path);
        ray.origin = v3_select(passes, spawn_origin(&isect, passes), ray.origin);
        append(through, passes & isect.live, vload_u(isect.slots));
        note_crossing(batch, &batch->bank, &isect, refracts, boundary);
        store_rays(batch->bank.rays, isect.slots, ray);
        store_paths(batch, isect.slots, path);
    }
}

static void escape(lr_batch *batch, const slot_list *rays)
{
    (void)batch, (void)rays;
}

void trace_photons(lr_batch *batch, const lr_volley *volley)
{
    static const wavefront_stages stages = {
        .cross_media = dim_paths, .escape = escape, .arrive = arrive};
    launch_photons(batch, volley);
    for (; batch->next.count && !lr_cancelled(batch->context->cancel); batch->bounce++)
        run_wavefront(batch, &stages, &batch->bank, &batch->next);
}
