#include "kernel/integrators/media.h"

#include "kernel/shading/tracking.h"

/* The places along a ray at which a glow that varies is read. */
enum { GLOW_SAMPLES = 4 };

/* A ray gets as far as any point as often as light from there gets back, so this is the plain
 * integral of the emission up to where it stops. */
static v3 gather_glow(const lr_batch *batch, const uint32_t *slots, const vray *ray, vf length,
                      v3 absorption, vf jitter)
{
    const lr_material_table *table = batch->world->material_table;
    vf entries[LR_MEDIA_DEPTH], step = vkeep(vless(length, vsplat(FAR)), length) / GLOW_SAMPLES;
    vload_rows4(batch->bank.media, LR_MEDIA_DEPTH, slots, entries);
    v3 sum = v3_zero();
    for (int depth = 0; depth < LR_MEDIA_DEPTH; depth++) {
        vm present = ~vis((vu)entries[depth], LR_NO_INDEX);
        if (!vany(present))
            break;
        vu index = (vu)vkeep(present, entries[depth]);
        material fog;
        load_material(table, index, &fog);
        vm glows = present & vhas(fog.traits, LR_TRAIT_GLOWING_FOG);
        if (!vany(glows))
            continue;
        load_details(table, &fog);
        v3 emission = fog.emission;
        for (int i = 0; i < GLOW_SAMPLES; i++) {
            vf distance = step * (jitter + (float)i);
            fog.emission = emission;
            map_inside(batch, slots, ray, distance, index, 1U << LR_MAP_emission, glows, &fog);
            v3 seen = v3_mul(fog.emission, transmittance(absorption, distance));
            sum = v3_add(sum, v3_keep(glows, seen));
        }
    }
    return v3_scale(sum, step);
}

medium_sample sample_media(const lr_batch *batch, const uint32_t *slots, const vray *ray,
                           sampler random)
{
    uint32_t traits = batch->world->material_table->traits;
    vpair drawn = draw_pair(batch, random, FOR_FOG);
    medium around = medium_around(batch, &batch->bank, slots, ray, drawn.v);
    medium_sample found = {.distance = vsplat(FAR), .fog = around.fog};
    if (vany(vpositive(around.density)))
        found.distance =
            vselect(vpositive(around.density), -vlog(1 - drawn.u) / around.density, found.distance);
    if (has_varying_fog(batch)) {
        LOAD_RECORD(row, tracked_row, batch->bank.tracked, slots);
        vm sooner = vless(NUMBER(row, distance), found.distance);
        found.distance = vselect(sooner, NUMBER(row, distance), found.distance);
        found.fog = vselect_u(sooner, INTEGER(row, fog), found.fog);
    }
    found.scatters = vless(found.distance, ray->tmax);
    vf length = vmin(found.distance, ray->tmax);
    found.weight = transmittance(around.absorption, length);
    if (traits & LR_TRAIT_GLOWING_FOG)
        found.emission = gather_glow(batch, slots, ray, length, around.absorption,
                                     draw_pair(batch, random, FOR_OPACITY).v);
    return found;
}

void scatter_in_fog(const lr_batch *batch, const medium_sample *where, interaction *isect)
{
    const vray *ray = &isect->ray;
    vf distance = vkeep(where->scatters, where->distance);
    isect->surface = (surface){.point = v3_add_scaled(ray->origin, ray->direction, distance)};
    isect->facing = v3_zero();
    isect->incoming = (incidence){.direction = ray->direction};
    load_material(batch->world->material_table, where->fog, &isect->material);
    load_details(batch->world->material_table, &isect->material);
    map_inside(batch, isect->slots, ray, distance, where->fog, 1U << LR_MAP_color, where->scatters,
               &isect->material);
}

v3 media_transmittance(const lr_batch *batch, const ray_bank *bank, const uint32_t *slots,
                       const vray *ray)
{
    medium around = medium_around(batch, bank, slots, ray, vsplat(0));
    if (batch->context->mode == LR_MODE_PATH)
        around.absorption = v3_add(around.absorption, v3_grey(around.density));
    v3 share = transmittance(around.absorption, ray->tmax);
    if (!has_varying_fog(batch))
        return share;
    LOAD_RECORD(row, tracked_row, bank->tracked, slots);
    return v3_scale(share, NUMBER(row, transmittance));
}
