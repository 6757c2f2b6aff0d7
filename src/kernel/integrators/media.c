#include "kernel/integrators/media.h"

medium_sample sample_media(const lr_batch *batch, const uint32_t *slots, const vray *ray,
                           sampler random)
{
    vpair drawn = draw_pair(batch, random, FOR_FOG);
    medium around = medium_around(batch->world, &batch->bank, slots, ray->origin, drawn.v);
    vf distance = -vlog(1 - drawn.u) / around.density;
    vm scatters = vpositive(around.density) & vless(distance, ray->tmax);
    return (medium_sample){scatters, distance, around.fog,
                           transmittance(around.absorption, vselect(scatters, distance, ray->tmax)),
                           v3_zero()};
}

void scatter_in_fog(const lr_batch *batch, const medium_sample *where, interaction *isect)
{
    const vray *ray = &isect->ray;
    isect->surface = (surface){.point = v3_add_scaled(ray->origin, ray->direction,
                                                      vkeep(where->scatters, where->distance))};
    isect->facing = v3_zero();
    isect->incoming = (incidence){.direction = ray->direction};
    load_material(batch->world->material_table, where->fog, &isect->material);
    detail_material(batch->world->material_table, &(texture_coords){.point = isect->surface.point},
                    vno_lanes(), &isect->material);
}

v3 media_transmittance(const lr_batch *batch, const ray_bank *bank, const uint32_t *slots,
                       const vray *ray)
{
    medium around = medium_around(batch->world, bank, slots, ray->origin, vsplat(0));
    if (batch->context->mode == LR_MODE_PATH)
        around.absorption = v3_add(around.absorption, v3_grey(around.density));
    return transmittance(around.absorption, ray->tmax);
}
