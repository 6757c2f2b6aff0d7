#include "kernel/integrators/basic_path.h"
#include "kernel/integrators/roulette.h"
#include "kernel/lights/light.h"
#include "kernel/shading/basic.h"
#include "kernel/shapes/surface.h"

bool is_basic(const lr_batch *batch, const lr_geometry *geometry)
{
    const lr_context *context = batch->context;

    return !(batch->world->material_table->traits & (LR_TRAIT_DETAILED | LR_TRAIT_EMITS)) &&
           !light_group_count(batch->world) && !geometry->normals && !batch->keeps_history &&
           !context->guide && !context->aovs && batch->bounce + 1 < (uint32_t)context->max_depth;
}

void shade_basic(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays)
{
    const lr_point_column *points = batch->context->points;
    uint32_t stage = batch->stage;
    for (size_t i = 0; i < rays->count; i += LANES) {
        const uint32_t *slots = rays->slots + i;
        vray ray = load_rays(batch->bank.rays, slots);
        surface hit;
        hit.smooth = hit.tinted = false;
        find_surface(batch, &batch->bank, geometry, slots, &ray, &hit);
        material look;
        load_material(batch->world->material_table, hit.material, &look);
        if (hit.tinted)
            look.color = v3_select(vnegative(hit.tint.x), look.color, hit.tint);
        incidence at = incidence_on(hit.normal, ray.direction);
        vpath path = load_paths(batch, slots);
        bsdf_sample next =
            sample_basic(&look, &at, draw_from(points, path.random, stage, FOR_DIRECTION), false);
        path.throughput = v3_mul(path.throughput, next.weight);
        path.pdf = next.pdf;
        vm survives = vfirst_lanes(rays->count - i) & vpositive(v3_mean(path.throughput));
        if (batch->bounce >= FIRST_ROULETTE) {
            vf chance = survival_chance(path.throughput);
            survives &= vless(draw_one(batch, path.random, FOR_ROULETTE), chance);
            path.throughput = v3_scale(path.throughput, 1 / chance);
        }
        v3 origin =
            v3_add_scaled(hit.point, at.normal, vselect(next.crosses, -hit.error, hit.error));
        store_rays(batch->bank.rays, slots, new_ray(origin, next.direction));
        store_paths(batch, slots, path);
        append(&batch->next, survives, vload_u(slots));
    }
}
