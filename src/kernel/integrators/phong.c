/* Classic ray tracing, with no noise: ambient light, every point, spot and sun with a hard shadow,
 * and both rays at glass. Direct light is what the path tracer would find. Fog is left out. */
#include "kernel/integrators/aovs.h"
#include "kernel/integrators/background.h"
#include "kernel/integrators/dim.h"
#include "kernel/integrators/integrators.h"
#include "kernel/integrators/shadow.h"
#include "kernel/integrators/transparency.h"
#include "kernel/lights/select.h"
#include "kernel/lights/sun.h"
#include "kernel/wavefront.h"

/* A fainter ray is not followed; at glass, its partner takes over its weight. */
#define FAINTEST (1.F / 512)

enum { MAX_BRANCHES = 10 };

/* A reflection or refraction that will be followed later. */
typedef struct {
    ray_row ray;
    path_row path;
    lr_media media;
} branch;

struct phong_branches {
    uint32_t counts[SLOTS];
    branch stacks[SLOTS][MAX_BRANCHES];
};

const size_t phong_branches_size = sizeof(phong_branches);

/* Also gives the material the index that these rays meet. */
static vm is_solid(const lr_batch *batch, interaction *isect, const vpath *path)
{
    vm unseen = batch->bounce ? vno_lanes() : hidden_from_camera(isect);
    return ~(unseen | passes_through(isect, draw_one(batch, path->random, FOR_OPACITY)) |
             apply_priority(batch, &batch->bank, isect));
}

static void shine(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                  uint32_t light)
{
    const lr_world *world = batch->world;
    const vpair middle = {vsplat(0), vsplat(0)};
    uint32_t suns = (uint32_t)world->suns.count;
    for (size_t i = 0; i < rays->count; i += LANES) {
        interaction isect;
        find_interaction(batch, &batch->bank, geometry, rays, i, &isect);
        vpath path = load_paths(batch, isect.slots);
        light_sample found =
            light < suns ? sample_sun(world, vsplat_u(light), middle)
                         : sample_one_light(world, vsplat_u(light - suns), isect.surface.point,
                                            load_times(batch, isect.slots), middle);
        if (light < suns)
            found.weight = v3_splat(world->suns.items[light].irradiance);
        v3 value = eval_bsdf(batch, &isect.material, &isect.incoming, found.direction).value;
        queue_shadow_ray(batch, &isect, is_solid(batch, &isect, &path),
                         v3_mul(v3_mul(path.throughput, found.weight), value), &found);
    }
    trace_shadows(batch);
}

/* Stores one way on from a surface as its slots' ray and path. */
static void send(lr_batch *batch, const interaction *isect, vpath path, v3 direction, vm refracts,
                 vm passes)
{
    store_rays(batch->bank.rays, isect->slots,
               new_ray(spawn_origin(isect, refracts | passes), v3_normalize(direction)));
    store_paths(batch, isect->slots, path);
    note_crossing(batch, &batch->bank, isect, refracts, passes);
}

/* Sets aside what send() stored, and gives those slots their media back. */
static void set_aside(lr_batch *batch, const interaction *isect, vm lanes,
                      const lr_media media[LANES])
{
    for (unsigned left = vbits(lanes & isect->live); left; left &= left - 1) {
        uint32_t slot = isect->slots[__builtin_ctz(left)];
        if (batch->branches->counts[slot] < MAX_BRANCHES)
            batch->branches->stacks[slot][batch->branches->counts[slot]++] =
                (branch){batch->bank.rays[slot], batch->paths[slot], batch->bank.media[slot]};
    }
    for (int i = 0; i < LANES; i++)
        batch->bank.media[isect->slots[i]] = media[i];
}

/* The fainter ray goes first. It has at most half the weight, so few are ever set aside at once. */
static void fork_rays(lr_batch *batch, const interaction *isect, vpath path,
                      const whitted_lobes *parts, vf ratio, vm solid)
{
    const incidence *at = &isect->incoming;
    v3 mirror = mirrored(at), bent = refracted(at->direction, at->normal, at->cosine, ratio);
    vm mostly_refracts = solid & vless(v3_largest(parts->reflected), v3_largest(parts->refracted));
    v3 strong =
        v3_mul(path.throughput, v3_select(mostly_refracts, parts->refracted, parts->reflected));
    v3 faint =
        v3_mul(path.throughput, v3_select(mostly_refracts, parts->reflected, parts->refracted));
    vpath next = path;
    next.history = vselect_u(solid, path.history + 1, path.history);
    vm goes_on = solid & vless(vsplat(FAINTEST), v3_largest(strong)) &
                 vless_i((vi)next.history, (vi)vsplat_u((uint32_t)batch->context->max_depth));
    vm forks = goes_on & vless(vsplat(FAINTEST), v3_largest(faint));
    if (vany(forks)) {
        lr_media media[LANES];
        for (int i = 0; i < LANES; i++)
            media[i] = batch->bank.media[isect->slots[i]];
        next.throughput = strong;
        send(batch, isect, next, v3_select(mostly_refracts, bent, mirror), mostly_refracts,
             vno_lanes());
        set_aside(batch, isect, forks, media);
    }
    vm refracts = mostly_refracts ^ forks;
    next.throughput =
        v3_select(solid, v3_select(forks, faint, v3_add(strong, faint)), path.throughput);
    send(batch, isect, next, v3_select(solid, v3_select(refracts, bent, mirror), at->direction),
         refracts, ~solid);
    append(&batch->next, goes_on & isect->live, vload_u(isect->slots));
}

static void shade(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                  slot_list *through)
{
    const lr_world *world = batch->world;
    for (uint32_t light = 0; light < world->suns.count + world->point_count; light++)
        if (!lr_cancelled(batch->context->cancel))
            shine(batch, geometry, rays, light);
    for (size_t i = 0; i < rays->count; i += LANES) {
        interaction isect;
        find_interaction(batch, &batch->bank, geometry, rays, i, &isect);
        vpath path = load_paths(batch, isect.slots);
        vm solid = is_solid(batch, &isect, &path);
        vf ratio = index_ratio(isect.material.ior, isect.incoming.front);
        whitted_lobes parts = whitted_bsdf(&isect.material, &isect.incoming);
        vm thin = vhas(isect.material.traits, LR_TRAIT_THIN);
        if (vany(thin)) {
            v3 passed = sheet_transmittance(&isect.material, &isect.incoming);
            vf glass = vselect(vhas(isect.material.traits, LR_IS_BASIC), vsplat(1),
                               (1 - isect.material.metallic) * isect.material.transmission);
            parts.reflected = v3_select(
                thin,
                v3_lerp(parts.reflected,
                        v3_grey(sheet_reflectance(&isect.material, &isect.incoming)), glass),
                parts.reflected);
            parts.refracted = v3_select(thin, passed, parts.refracted);
            ratio = vselect(thin, vsplat(1), ratio);
        }
        v3 light = v3_add(v3_mul(parts.ambient, v3_splat(world->shot->sky.ambient)),
                          emission_of(&isect.material, isect.incoming.front));
        add_radiance(batch, isect.slots, v3_keep(solid, v3_mul(path.throughput, light)), 0);
        record_first_hit(batch, &isect, solid);
        fork_rays(batch, &isect, path, &parts, ratio, solid);
        append(through, ~solid & isect.live, vload_u(isect.slots));
    }
}

static void resume_branches(lr_batch *batch, size_t count)
{
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!batch->branches->counts[slot])
            continue;
        const branch *latest = &batch->branches->stacks[slot][--batch->branches->counts[slot]];
        batch->bank.rays[slot] = latest->ray;
        batch->paths[slot] = latest->path;
        batch->bank.media[slot] = latest->media;
        batch->next.slots[batch->next.count++] = slot;
    }
}

void trace_phong(lr_batch *batch)
{
    static const wavefront_stages stages = {dim_paths, add_background, shade};
    size_t count = batch->next.count;
    memset(batch->branches->counts, 0, count * sizeof *batch->branches->counts);
    /* Slots resume at different times, so all later segments share one set of numbers. */
    for (; batch->next.count && !lr_cancelled(batch->context->cancel); batch->bounce = 1) {
        run_wavefront(batch, &stages, &batch->bank, &batch->next);
        if (!batch->next.count)
            resume_branches(batch, count);
    }
}
