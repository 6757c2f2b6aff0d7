#include "kernel/shadow.h"

#include "kernel/trace.h"

typedef struct {
    v3 weight;
    vf side; /* these three as in light_sample */
    vu instance, primitive;
    vf limit;
} vshadow;

INLINE vshadow load_shadows(const lr_batch *batch, const uint32_t *slots)
{
    vf f[8];
    vload_rows8(batch->shadows, 8, slots, f);
    return (vshadow){v3_from(f), f[3], (vu)f[4], (vu)f[5], f[6]};
}

INLINE void store_shadows(lr_batch *batch, const uint32_t *slots, vshadow s)
{
    vstore_rows8(batch->shadows, 8, slots,
                 (vf[]){s.weight.x, s.weight.y, s.weight.z, s.side, (vf)s.instance, (vf)s.primitive,
                        s.limit, s.limit});
}

void aim_at_light(lr_batch *batch, const encounter *from, vm lanes, v3 weight,
                  const light_sample *light)
{
    response found = eval_bsdf(batch, &from->material, &from->at, light->direction);
    weight = v3_mul(v3_mul(weight, light->weight),
                    v3_scale(found.value, mis_weight(light->pdf, found.pdf)));
    lanes &= vpositive(v3_mean(weight));
    if (!vany(lanes))
        return;
    vm crosses =
        vnegative(v3_dot(light->direction, from->at.normal)) & vis(from->material.kind, LR_PBR);
    store_rays(batch->shadow_bank.rays, from->slots,
               (vray){departure(from, crosses), light->direction, light->limit, vsplat_u(MISS)});
    store_shadows(batch, from->slots,
                  (vshadow){weight, light->side, light->instance, light->primitive, light->limit});
    if (has_media(batch->world)) {
        for (int i = 0; i < LANES; i++)
            batch->shadow_bank.media[from->slots[i]] = batch->bank.media[from->slots[i]];
        note_crossing(batch, &batch->shadow_bank, from, crosses, vno_lanes());
    }
    append(&batch->shadowed, lanes & from->live, vload_u(from->slots));
}

static void dim_in_media(lr_batch *batch, slot_list *rays)
{
    for (const uint32_t *slots = rays->slots; slots < rays->slots + rays->count; slots += LANES) {
        vray ray = load_rays(batch->shadow_bank.rays, slots);
        medium around =
            medium_around(batch->world, &batch->shadow_bank, slots, ray.origin, vsplat(0));
        if (batch->frame->mode == LR_MODE_PATH)
            around.absorption = v3_add(around.absorption, v3_grey(around.density));
        vshadow shadow = load_shadows(batch, slots);
        shadow.weight = v3_mul(shadow.weight, transmittance(around.absorption, ray.limit));
        store_shadows(batch, slots, shadow);
    }
}

static void reach_light(lr_batch *batch, const slot_list *rays)
{
    for (const uint32_t *slots = rays->slots; slots < rays->slots + rays->count; slots += LANES) {
        vshadow shadow = load_shadows(batch, slots);
        add_radiance(batch, slots, v3_keep(vis(shadow.instance, LR_NO_INDEX), shadow.weight),
                     batch->bounce + 1);
    }
}

INLINE vm hits_target(const vshadow *shadow, vu instance, vu primitive)
{
    return vsame(instance, shadow->instance) & vsame(primitive, shadow->primitive);
}

/* Where nothing lets light through, a ray that hit anything else is done. */
static void keep_on_target(const lr_batch *batch, const slot_list *rays, slot_list *kept)
{
    kept->count = 0;
    for (size_t i = 0; i < rays->count; i += LANES) {
        vu slots = vload_u(rays->slots + i),
           hit = load_hits(batch->shadow_bank.rays, rays->slots + i);
        vshadow shadow = load_shadows(batch, rays->slots + i);
        vm on_target =
            hits_target(&shadow, instance_of_hit(&batch->shadow_bank, rays->slots + i, hit),
                        hit & HIT_PRIMITIVE);
        append(kept, on_target & vfirst_lanes(rays->count - i), slots);
    }
    close_list(kept);
}

static void pass_on(lr_batch *batch, const encounter *met, vshadow shadow, vm lanes,
                    slot_list *through)
{
    shadow.weight = v3_scale(shadow.weight, 1 - met->material.opacity);
    shadow.limit -= met->ray.limit;
    lanes &= vpositive(v3_mean(shadow.weight));
    store_rays(
        batch->shadow_bank.rays, met->slots,
        (vray){departure(met, vall_lanes()), met->ray.direction, shadow.limit, vsplat_u(MISS)});
    store_shadows(batch, met->slots, shadow);
    note_crossing(batch, &batch->shadow_bank, met, vno_lanes(), lanes);
    append(through, lanes & met->live, vload_u(met->slots));
}

static void meet_light_or_blocker(lr_batch *batch, const lr_geometry *geometry,
                                  const slot_list *rays, slot_list *through)
{
    slot_list kept;
    if (!(batch->world->palette->traits & LR_TRAIT_PASSABLE)) {
        keep_on_target(batch, rays, &kept);
        rays = &kept;
    }
    for (size_t i = 0; i < rays->count; i += LANES) {
        encounter met;
        meet(batch, &batch->shadow_bank, geometry, rays, i, &met);
        vshadow shadow = load_shadows(batch, met.slots);
        vm going_in = met.at.front ^ met.surface.inverted;
        vm wrong_side = vpositive(vselect(going_in, shadow.side, -shadow.side));
        vm arrived =
            hits_target(&shadow, met.surface.instance, met.surface.primitive) & ~wrong_side;
        v3 light = v3_mul(shadow.weight, emission_of(&met.material, met.at.front));
        if (met.material.detailed) {
            light = v3_scale(light, met.material.opacity);
            pass_on(batch, &met, shadow, ~arrived, through);
        }
        add_radiance(batch, met.slots, v3_keep(arrived, light), batch->bounce + 1);
    }
}

void trace_shadows(lr_batch *batch)
{
    static const journey stages = {dim_in_media, reach_light, meet_light_or_blocker};
    follow(batch, &stages, &batch->shadow_bank, &batch->shadowed);
}
