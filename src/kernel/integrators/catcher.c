#include "kernel/integrators/catcher.h"
#include "kernel/integrators/emitters.h"
#include "kernel/lights/sky.h"
#include "kernel/lights/sun.h"

void clear_catches(lr_batch *batch)
{
    for (size_t slot = 0; slot < batch->next.count; slot++)
        memset(&batch->catches[slot], 0, offsetof(catcher_row, to_light));
    batch->catcher_rays.count = 0;
}

void catch_light(lr_batch *batch, const interaction *isect, vm lanes, v3 weight,
                 const light_sample *light)
{
    vm is_shape = ~vis(light->instance, LR_NO_INDEX);
    LOAD_FIELDS(row, catcher_row, unblocked, 4, batch->catches, isect->slots);
    SET_VECTOR(row, unblocked, v3_keep(lanes & ~is_shape, weight));
    STORE_FIELDS(row, batch->catches, isect->slots);
    lanes &= is_shape & vpositive(v3_mean(weight));
    if (!vany(lanes))
        return;
    DECLARE_FIELDS(ray, catcher_row, to_light, 8);
    SET_VECTOR(ray, to_light.origin, spawn_origin(isect, vno_lanes()));
    SET_VECTOR(ray, to_light.direction, light->direction);
    NUMBER(ray, to_light.tmax) = light->tmax;
    NUMBER(ray, to_light.hit) = (vf)vsplat_u(MISS);
    STORE_FIELDS(ray, batch->catches, isect->slots);
    store_target(&batch->catches->target, STRIDE_OF(catcher_row), isect->slots, weight, light);
    append(&batch->catcher_rays, lanes & isect->live, vload_u(isect->slots));
}

void catch_bounce(lr_batch *batch, const interaction *isect, vm lanes, v3 before,
                  const bsdf_sample *next)
{
    const lr_world *world = batch->world;
    v3 beyond = v3_add(sky_radiance(world, next->direction, next->pdf),
                       sun_radiance(world, next->direction, next->pdf));
    LOAD_FIELDS(row, catcher_row, unblocked, 8, batch->catches, isect->slots);
    SET_VECTOR(row, unblocked,
               v3_add(VECTOR(row, unblocked),
                      v3_keep(lanes, v3_mul(v3_mul(before, next->weight), beyond))));
    SET_VECTOR(row, background,
               v3_mul(before, sky_radiance(world, isect->ray.direction, vsplat(0))));
    NUMBER(row, is_caught) = vkeep(lanes, vsplat(1));
    STORE_FIELDS(row, batch->catches, isect->slots);
}

void finish_catching(lr_batch *batch)
{
    slot_list *listed = &batch->catcher_rays, rays;
    for (size_t i = 0; i < listed->count; i++) {
        uint32_t slot = listed->slots[i];
        batch->shadow_bank.rays[slot] = batch->catches[slot].to_light;
        batch->shadows[slot] = batch->catches[slot].target;
    }
    copy_list(&rays, listed);
    find_emitters(batch, &rays);
    for (size_t i = 0; i < listed->count; i++)
        for (size_t c = 0; c < 3; c++)
            batch->catches[listed->slots[i]].unblocked[c] +=
                batch->shadows[listed->slots[i]].weight[c];
}

/* Each sample keeps its own share of the change, so that adaptive sampling still sees its noise. */
static void resolve_sample(const catcher_row *caught, const double usual[3], bool transparent,
                           float *color)
{
    double blocked = 0, total = usual[0] + usual[1] + usual[2];
    for (size_t c = 0; c < 3; c++) {
        double change = color[c] - caught->unblocked[c];
        blocked -= change;
        color[c] =
            transparent
                ? 0
                : (float)(caught->background[c] * (1 + (usual[c] > 0 ? change / usual[c] : 0)));
    }
    if (transparent)
        color[3] = total > 0 ? (float)(blocked / total) : 0;
}

void resolve_catcher(lr_batch *batch, size_t first, size_t count)
{
    double usual[3] = {0}, caught = 0;
    for (const catcher_row *row = batch->catches + first; row < batch->catches + first + count;
         row++) {
        caught += row->is_caught;
        for (size_t c = 0; c < 3; c++)
            usual[c] += row->unblocked[c];
    }
    for (size_t c = 0; c < 3 && caught > 0; c++)
        usual[c] /= caught;
    for (size_t slot = first; slot < first + count; slot++)
        if (batch->catches[slot].is_caught > 0)
            resolve_sample(&batch->catches[slot], usual, batch->context->transparent,
                           batch->radiance[slot]);
}
