#include "kernel/integrators/emitters.h"
#include "kernel/interaction.h"
#include "kernel/wavefront.h"

static void miss(lr_batch *batch, const slot_list *rays)
{
    for (size_t i = 0; i < rays->count; i++)
        memset(batch->shadows[rays->slots[i]].weight, 0, sizeof batch->shadows->weight);
}

static void arrive(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                   slot_list *through)
{
    for (size_t i = 0; i < rays->count; i += LANES) {
        interaction isect;
        find_interaction(batch, &batch->shadow_bank, geometry, rays, i, &isect);
        LOAD_RECORD(row, shadow_row, batch->shadows, isect.slots);
        vm going_in = isect.incoming.front ^ isect.surface.inverted;
        vm on_target = vsame(isect.surface.instance, INTEGER(row, instance)) &
                       vsame(isect.surface.primitive, INTEGER(row, primitive));
        vm arrived =
            on_target & ~vpositive(vselect(going_in, NUMBER(row, side), -NUMBER(row, side)));
        /* A lamp's near side hides its far one. */
        vm ends = on_target | (vhas(isect.material.traits, LR_TRAIT_EMITS) &
                               ~vhas(isect.material.traits, LR_TRAIT_PASSABLE));
        v3 glow = v3_keep(arrived, emission_of(&isect.material, isect.incoming.front));
        if (isect.material.detailed)
            glow = v3_scale(glow, isect.material.opacity);
        SET_VECTOR(row, weight,
                   v3_select(ends, v3_mul(VECTOR(row, weight), glow), VECTOR(row, weight)));
        STORE_FIELDS(row, batch->shadows, isect.slots);
        store_rays(batch->shadow_bank.rays, isect.slots,
                   new_ray(spawn_origin(&isect, ~ends), isect.ray.direction));
        append(through, ~ends & isect.live, vload_u(isect.slots));
    }
}

void find_emitters(lr_batch *batch, slot_list *rays)
{
    static const wavefront_stages stages = {.escape = miss, .arrive = arrive};
    /* No hit may end these rays early, as it would a shadow ray. */
    for (size_t i = 0; i < rays->count; i++)
        batch->shadow_bank.horizons[rays->slots[i]] = 0;
    run_wavefront(batch, &stages, &batch->shadow_bank, rays);
}
