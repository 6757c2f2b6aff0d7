/* Classic ray tracing, with no noise: ambient light, every point, spot and sun with a hard shadow,
 * and both rays at glass. Direct light is what the path tracer would find. Fog is left out. */
#include "kernel/modes.h"
#include "kernel/shadow.h"

/* A fainter ray is not followed; at glass, its partner takes over its weight. */
#define FAINTEST (1.F / 512)

typedef struct {
    v3 ambient, reflected, refracted;
} sharp_parts;

static sharp_parts split_pbr(const material *self, const arrival *at, vf reflectance)
{
    vf smooth = 1 - vmin(self->roughness, vsplat(1)), gloss = smooth * smooth;
    vf glass = (1 - self->metallic) * self->transmission;
    v3 head_on = v3_lerp(v3_grey(head_on_reflectance(self->ior)), self->color, self->metallic);
    v3 mirror = v3_scale(v3_lerp(head_on, v3_grey(vsplat(1)), schlick_weight(at->cosine)), gloss);
    v3 tint = {vsqrt(self->color.x), vsqrt(self->color.y), vsqrt(self->color.z)};
    return (sharp_parts){v3_scale(self->color, 1 - glass - self->metallic * gloss),
                         v3_lerp(mirror, v3_grey(reflectance), glass),
                         v3_scale(tint, glass * (1 - reflectance))};
}

INLINE sharp_parts choose_parts(vm mask, sharp_parts yes, sharp_parts no)
{
    return (sharp_parts){v3_select(mask, yes.ambient, no.ambient),
                         v3_select(mask, yes.reflected, no.reflected),
                         v3_select(mask, yes.refracted, no.refracted)};
}

static sharp_parts split(const material *self, const arrival *at, vf ratio)
{
    vf reflectance = glass_reflectance(at->cosine, ratio);
    sharp_parts parts = {v3_keep(vis(self->kind, LR_LAMBERTIAN), self->color),
                         v3_keep(vis(self->kind, LR_METAL), self->color), v3_zero()};
    sharp_parts glass = {v3_zero(), v3_scale(self->color, reflectance),
                         v3_scale(self->color, 1 - reflectance)};
    parts = choose_parts(vis(self->kind, LR_DIELECTRIC), glass, parts);
    if (!self->detailed)
        return parts;
    vf scale = phong_scale(self);
    sharp_parts phong = {v3_scale(self->color, scale), v3_grey(self->metallic * scale), v3_zero()};
    parts = choose_parts(vis(self->kind, LR_PHONG), phong, parts);
    return choose_parts(vis(self->kind, LR_PBR), split_pbr(self, at, reflectance), parts);
}

static vm is_solid(const lr_batch *batch, const encounter *met, const vpath *path)
{
    return ~passes_through(met, draw_one(batch, path->random, FOR_OPACITY));
}

static void shine(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                  uint32_t light)
{
    const lr_world *world = batch->world;
    const vpair middle = {vsplat(0), vsplat(0)};
    uint32_t suns = (uint32_t)world->suns.count;
    for (size_t i = 0; i < rays->count; i += LANES) {
        encounter met;
        meet(batch, &batch->bank, geometry, rays, i, &met);
        vpath path = load_paths(batch, met.slots);
        light_sample found =
            light < suns ? sample_sun(world, vsplat_u(light), middle)
                         : sample_one_light(world, vsplat_u(light - suns), met.surface.point,
                                            load_times(batch, met.slots), middle);
        if (light < suns)
            found.weight = v3_splat(world->suns.items[light].irradiance);
        found.pdf = vsplat(0);
        aim_at_light(batch, &met, is_solid(batch, &met, &path), path.weight, &found);
    }
    trace_shadows(batch);
}

/* Stores one way on from a surface as its slots' ray and path. */
static void send(lr_batch *batch, const encounter *met, vpath path, v3 direction, vm refracts,
                 vm passes)
{
    store_rays(batch->bank.rays, met->slots,
               fresh_ray(departure(met, refracts | passes), v3_normalize(direction)));
    store_paths(batch, met->slots, path);
    note_crossing(batch, &batch->bank, met, refracts, passes);
}

/* Sets aside what send() stored, and gives those slots their media back. */
static void set_aside(lr_batch *batch, const encounter *met, vm lanes, const lr_media media[LANES])
{
    for (unsigned left = vbits(lanes & met->live); left; left &= left - 1) {
        uint32_t slot = met->slots[__builtin_ctz(left)];
        if (batch->branch_counts[slot] < PHONG_BRANCHES)
            batch->branches[slot][batch->branch_counts[slot]++] =
                (branch){batch->bank.rays[slot], batch->paths[slot], batch->bank.media[slot]};
    }
    for (int i = 0; i < LANES; i++)
        batch->bank.media[met->slots[i]] = media[i];
}

/* The fainter ray goes first. It has at most half the weight, so few are ever set aside at once. */
static void fork_rays(lr_batch *batch, const encounter *met, vpath path, const sharp_parts *parts,
                      vf ratio, vm solid)
{
    const arrival *at = &met->at;
    v3 mirror = mirrored(at), bent = refracted(at->direction, at->normal, at->cosine, ratio);
    vm mostly_refracts = solid & vless(v3_largest(parts->reflected), v3_largest(parts->refracted));
    v3 strong = v3_mul(path.weight, v3_select(mostly_refracts, parts->refracted, parts->reflected));
    v3 faint = v3_mul(path.weight, v3_select(mostly_refracts, parts->reflected, parts->refracted));
    vpath next = path;
    next.segments = vselect_u(solid, path.segments + 1, path.segments);
    vm goes_on = solid & vless(vsplat(FAINTEST), v3_largest(strong)) &
                 vless_i((vi)next.segments, (vi)vsplat_u((uint32_t)batch->frame->max_depth));
    vm forks = goes_on & vless(vsplat(FAINTEST), v3_largest(faint));
    if (vany(forks)) {
        lr_media media[LANES];
        for (int i = 0; i < LANES; i++)
            media[i] = batch->bank.media[met->slots[i]];
        next.weight = strong;
        send(batch, met, next, v3_select(mostly_refracts, bent, mirror), mostly_refracts,
             vno_lanes());
        set_aside(batch, met, forks, media);
    }
    vm refracts = mostly_refracts ^ forks;
    next.weight = v3_select(solid, v3_select(forks, faint, v3_add(strong, faint)), path.weight);
    send(batch, met, next, v3_select(solid, v3_select(refracts, bent, mirror), at->direction),
         refracts, ~solid);
    append(&batch->next, goes_on & met->live, vload_u(met->slots));
}

static void shade(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                  slot_list *through)
{
    const lr_world *world = batch->world;
    for (uint32_t light = 0; light < world->suns.count + world->point_count; light++)
        if (!lr_cancelled(batch->frame->cancel))
            shine(batch, geometry, rays, light);
    for (size_t i = 0; i < rays->count; i += LANES) {
        encounter met;
        meet(batch, &batch->bank, geometry, rays, i, &met);
        vpath path = load_paths(batch, met.slots);
        vm solid = is_solid(batch, &met, &path);
        vf ratio = index_ratio(met.material.ior, met.at.front);
        sharp_parts parts = split(&met.material, &met.at, ratio);
        v3 light = v3_add(v3_mul(parts.ambient, v3_splat(world->shot->sky.ambient)),
                          emission_of(&met.material, met.at.front));
        add_radiance(batch, met.slots, v3_keep(solid, v3_mul(path.weight, light)), 0);
        record_guides(batch, &met, solid);
        fork_rays(batch, &met, path, &parts, ratio, solid);
        append(through, ~solid & met.live, vload_u(met.slots));
    }
}

static void absorb(lr_batch *batch, slot_list *rays)
{
    for (const uint32_t *slots = rays->slots; slots < rays->slots + rays->count; slots += LANES) {
        vray ray = load_rays(batch->bank.rays, slots);
        vpath path = load_paths(batch, slots);
        medium around = medium_around(batch->world, &batch->bank, slots, ray.origin, vsplat(0));
        path.weight = v3_mul(path.weight, transmittance(around.absorption, ray.limit));
        store_paths(batch, slots, path);
    }
}

static void resume_branches(lr_batch *batch, size_t count)
{
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!batch->branch_counts[slot])
            continue;
        const branch *latest = &batch->branches[slot][--batch->branch_counts[slot]];
        batch->bank.rays[slot] = latest->ray;
        batch->paths[slot] = latest->path;
        batch->bank.media[slot] = latest->media;
        batch->next.slots[batch->next.count++] = slot;
    }
}

void trace_phong(lr_batch *batch)
{
    static const journey stages = {absorb, add_sky, shade};
    size_t count = batch->next.count;
    memset(batch->branch_counts, 0, count * sizeof *batch->branch_counts);
    /* Slots resume at different times, so all later segments share one set of numbers. */
    for (; batch->next.count && !lr_cancelled(batch->frame->cancel); batch->bounce = 1) {
        follow(batch, &stages, &batch->bank, &batch->next);
        if (!batch->next.count)
            resume_branches(batch, count);
    }
}
