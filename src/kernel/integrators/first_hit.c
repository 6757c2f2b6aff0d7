/* Looking at the first surface only: normals mode, the passes taken at pixel centres, and single
 * rays. */
#include "kernel/integrators/aovs.h"
#include "kernel/integrators/background.h"
#include "kernel/integrators/integrators.h"
#include "kernel/integrators/transparency.h"
#include "kernel/traversal/trace.h"
#include "kernel/wavefront.h"

#include <math.h>

static void send_through(lr_batch *batch, const interaction *isect, vm passes, slot_list *through)
{
    store_rays(batch->bank.rays, isect->slots,
               new_ray(spawn_origin(isect, passes), isect->ray.direction));
    append(through, passes & isect->live, vload_u(isect->slots));
}

static void paint_normals(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                          slot_list *through)
{
    for (size_t i = 0; i < rays->count; i += LANES) {
        interaction isect;
        find_interaction(batch, &batch->bank, geometry, rays, i, &isect);
        vm passes = hidden_from_camera(&isect) |
                    passes_through(&isect, draw_one(batch, load_paths(batch, isect.slots).random,
                                                    FOR_OPACITY));
        v3 color = v3_add_scaled(v3_grey(vsplat(0.5F)), isect.incoming.normal, vsplat(0.5F));
        add_radiance(batch, isect.slots, v3_keep(~passes, v3_max(color, v3_zero())), 0);
        record_first_hit(batch, &isect, ~passes);
        send_through(batch, &isect, passes, through);
    }
}

void trace_normals(lr_batch *batch)
{
    static const wavefront_stages stages = {NULL, add_background, paint_normals};
    run_wavefront(batch, &stages, &batch->bank, &batch->next);
}

static void record_miss(lr_batch *batch, const slot_list *rays)
{
    for (size_t i = 0; i < rays->count; i++)
        batch->first_hits[rays->slots[i]] =
            (lr_first_hit){.instance = LR_NO_INDEX, .primitive = LR_NO_INDEX};
}

static void record_hit(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                       slot_list *through)
{
    const lr_world *world = batch->world;
    const float(*camera)[4] = world->views.items->to_world.rows;
    v3 eye = v3_splat((float[]){camera[0][3], camera[1][3], camera[2][3]});
    v3 back = v3_splat((float[]){camera[0][2], camera[1][2], camera[2][2]});
    for (size_t i = 0; i < rays->count; i += LANES) {
        interaction isect;
        find_interaction(batch, &batch->bank, geometry, rays, i, &isect);
        v3 gap = v3_sub(eye, isect.surface.point);
        vf depth = world->shot->projection == LR_PANORAMA ? v3_length(gap) : v3_dot(gap, back);
        for (int lane = 0; lane < LANES; lane++) {
            lr_first_hit *seen = &batch->first_hits[isect.slots[lane]];
            *seen = (lr_first_hit){
                isect.surface.instance[lane], isect.surface.primitive[lane], depth[lane], {0}};
            copy_groups(world, &batch->bank, isect.slots[lane], seen->groups);
        }
        send_through(batch, &isect,
                     hidden_from_camera(&isect) | passes_through(&isect, vsplat(0.499F)), through);
    }
}

void trace_first_hits(lr_batch *batch)
{
    static const wavefront_stages stages = {NULL, record_miss, record_hit};
    run_wavefront(batch, &stages, &batch->bank, &batch->next);
}

static lr_vec3 first_lane(v3 a)
{
    return (lr_vec3){a.x[0], a.y[0], a.z[0]};
}

bool probe(lr_batch *batch, lr_vec3 origin, lr_vec3 direction, double tmax,
           lr_probe_result *contact)
{
    batch->world = batch->context->world;
    ray_row *ray = batch->bank.rays;
    *ray = (ray_row){.tmax = (float)fmin(tmax, FAR), .hit = MISS};
    vec3_to_floats(origin, ray->origin);
    vec3_to_floats(direction, ray->direction);
    batch->times[0] = 0;
    slot_list *one = &batch->next;
    one->slots[0] = 0;
    one->count = 1;
    close_list(one);
    trace(batch, &batch->bank, one, false);
    if (ray->hit == MISS)
        return false;
    const lr_world *world = batch->world;
    uint32_t instance = instance_of_hit(&batch->bank, one->slots, vsplat_u(ray->hit))[0];
    interaction isect;
    find_interaction(batch, &batch->bank,
                     &world->geometries.items[world->instances.items[instance].geometry], one, 0,
                     &isect);
    *contact = (lr_probe_result){.instance = instance,
                                 .primitive = isect.surface.primitive[0],
                                 .material = isect.surface.material[0],
                                 .distance = ray->tmax,
                                 .point = first_lane(isect.surface.point),
                                 .normal = first_lane(isect.incoming.normal),
                                 .beyond = first_lane(spawn_origin(&isect, vall_lanes())),
                                 .front = vany(isect.incoming.front)};
    copy_groups(world, &batch->bank, 0, contact->groups);
    return true;
}
