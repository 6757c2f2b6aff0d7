#include "kernel/integrators/shadow.h"

#include "kernel/integrators/media.h"
#include "kernel/integrators/terminator.h"
#include "kernel/integrators/transparency.h"
#include "kernel/wavefront.h"

typedef struct {
    v3 weight;
    vf side; /* these three as in light_sample */
    vu instance, primitive;
    vf tmax;
} vshadow;

INLINE vshadow load_shadows(const lr_batch *batch, const uint32_t *slots)
{
    LOAD_RECORD(row, shadow_row, batch->shadows, slots);
    return (vshadow){VECTOR(row, weight), NUMBER(row, side), INTEGER(row, instance),
                     INTEGER(row, primitive), NUMBER(row, tmax)};
}

INLINE void store_shadows(lr_batch *batch, const uint32_t *slots, vshadow s)
{
    DECLARE_RECORD(row, shadow_row);
    SET_VECTOR(row, weight, s.weight);
    NUMBER(row, side) = s.side;
    NUMBER(row, instance) = (vf)s.instance;
    NUMBER(row, primitive) = (vf)s.primitive;
    NUMBER(row, tmax) = s.tmax;
    STORE_FIELDS(row, batch->shadows, slots);
}

INLINE void set_horizons(lr_batch *batch, const uint32_t *slots, vf horizons)
{
    UNROLLED for (int i = 0; i < LANES; i++) batch->shadow_bank.horizons[slots[i]] = horizons[i];
}

void queue_shadow_ray(lr_batch *batch, const interaction *from, vm lanes, v3 weight,
                      const light_sample *light)
{
    lanes &= vpositive(v3_mean(weight));
    if (!vany(lanes))
        return;
    vm crosses = vnegative(v3_dot(light->direction, from->incoming.normal)) &
                 vhas(from->material.traits, LR_TRANSMITS);
    vray ray = {spawn_origin(from, crosses), light->direction, light->tmax, vsplat_u(MISS)};
    avoid_terminator(from, light, crosses, &ray);
    store_rays(batch->shadow_bank.rays, from->slots, ray);
    /* A glowing shape must be hit, and what lies just behind it casts no shadow. */
    vf short_of_shape = vfma(v3_size(ray.origin) + ray.tmax, vsplat(-1e-5F),
                             0.98F * light->distance * (ray.tmax / light->tmax));
    set_horizons(batch, from->slots,
                 vselect(vis(light->instance, LR_NO_INDEX), vsplat(FAR), short_of_shape));
    store_shadows(batch, from->slots,
                  (vshadow){weight, light->side, light->instance, light->primitive, ray.tmax});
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
        vshadow shadow = load_shadows(batch, slots);
        shadow.weight =
            v3_mul(shadow.weight, media_transmittance(batch, &batch->shadow_bank, slots, &ray));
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

static void pass_on(lr_batch *batch, const interaction *isect, vshadow shadow, vm lanes,
                    slot_list *through)
{
    shadow.weight = v3_mul(shadow.weight, shadow_transmittance(batch, isect));
    shadow.tmax -= isect->ray.tmax;
    lanes &= vpositive(v3_mean(shadow.weight));
    store_rays(batch->shadow_bank.rays, isect->slots,
               (vray){spawn_origin(isect, vall_lanes()), isect->ray.direction, shadow.tmax,
                      vsplat_u(MISS)});
    store_shadows(batch, isect->slots, shadow);
    set_horizons(batch, isect->slots,
                 vgather(batch->shadow_bank.horizons, vload_u(isect->slots)) - isect->ray.tmax);
    note_crossing(batch, &batch->shadow_bank, isect, vno_lanes(), lanes);
    append(through, lanes & isect->live, vload_u(isect->slots));
}

/* Most lamps glow alike all over, so their surface need not be found. False if some ray needs it.
 */
INLINE bool hit_plain_surface(lr_batch *batch, const lr_geometry *geometry, const uint32_t *slots,
                              const vshadow *shadow)
{
    const lr_material_table *table = batch->world->material_table;
    if (geometry->material == LR_NO_INDEX || geometry->colors || table->traits & LR_TRAIT_FORMULA ||
        vany(vpositive(vabs(shadow->side))))
        return false;
    vu hit = load_hits(batch->shadow_bank.rays, slots), primitive = hit & HIT_PRIMITIVE;
    vu index = vsplat_u(geometry->material);
    if (geometry->materials)
        index += (vu)vgather(geometry->materials, primitive) & geometry->material_mask;
    material look;
    load_material(table, index, &look);
    if (look.detailed || vany(vhas(look.traits, LR_TRAIT_ONE_SIDED)))
        return false;
    vm arrived = hits_target(shadow, instance_of_hit(&batch->shadow_bank, slots, hit), primitive) &
                 vhas(look.traits, LR_COLOR_GLOWS);
    add_radiance(batch, slots, v3_keep(arrived, v3_mul(shadow->weight, look.color)),
                 batch->bounce + 1);
    return true;
}

static void hit_light_or_blocker(lr_batch *batch, const lr_geometry *geometry,
                                 const slot_list *rays, slot_list *through)
{
    slot_list kept;
    if (!(batch->world->material_table->traits & LR_TRAIT_PASSABLE)) {
        keep_on_target(batch, rays, &kept);
        rays = &kept;
    }
    for (size_t i = 0; i < rays->count; i += LANES) {
        vshadow shadow = load_shadows(batch, rays->slots + i);
        if (hit_plain_surface(batch, geometry, rays->slots + i, &shadow))
            continue;
        interaction isect;
        find_interaction(batch, &batch->shadow_bank, geometry, rays, i, &isect);
        vm going_in = isect.incoming.front ^ isect.surface.inverted;
        vm wrong_side = vpositive(vselect(going_in, shadow.side, -shadow.side));
        vm arrived =
            hits_target(&shadow, isect.surface.instance, isect.surface.primitive) & ~wrong_side;
        v3 light = v3_mul(shadow.weight, emission_of(&isect.material, isect.incoming.front));
        if (isect.material.detailed) {
            light = v3_scale(light, isect.material.opacity);
            pass_on(batch, &isect, shadow, ~arrived, through);
        }
        add_radiance(batch, isect.slots, v3_keep(arrived, light), batch->bounce + 1);
    }
}

void trace_shadows(lr_batch *batch)
{
    static const wavefront_stages stages = {dim_in_media, reach_light, hit_light_or_blocker};
    run_wavefront(batch, &stages, &batch->shadow_bank, &batch->shadowed);
}
