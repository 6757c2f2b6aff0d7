/* Looking at the first surface only: normals mode, the labelled passes, and single rays. */
#include "kernel/journey.h"
#include "kernel/light.h"
#include "kernel/modes.h"
#include "kernel/trace.h"

#include <math.h>

static void send_through(lr_batch *batch, const encounter *met, vm passes, slot_list *through)
{
    store_rays(batch->bank.rays, met->slots, fresh_ray(departure(met, passes), met->ray.direction));
    append(through, passes & met->live, vload_u(met->slots));
}

static void paint_normals(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                          slot_list *through)
{
    for (size_t i = 0; i < rays->count; i += LANES) {
        encounter met;
        meet(batch, &batch->bank, geometry, rays, i, &met);
        vm passes =
            passes_through(&met, draw_one(batch, load_paths(batch, met.slots).random, FOR_OPACITY));
        v3 color = v3_add_scaled(v3_grey(vsplat(0.5F)), met.at.normal, vsplat(0.5F));
        add_radiance(batch, met.slots, v3_keep(~passes, v3_max(color, v3_zero())), 0);
        record_guides(batch, &met, ~passes);
        send_through(batch, &met, passes, through);
    }
}

void trace_normals(lr_batch *batch)
{
    static const journey stages = {NULL, add_sky, paint_normals};
    follow(batch, &stages, &batch->bank, &batch->next);
}

static void sight_nothing(lr_batch *batch, const slot_list *rays)
{
    for (size_t i = 0; i < rays->count; i++)
        batch->sightings[rays->slots[i]] = (lr_sighting){LR_NO_INDEX, LR_NO_INDEX, 0};
}

static void sight_surface(lr_batch *batch, const lr_geometry *geometry, const slot_list *rays,
                          slot_list *through)
{
    const lr_world *world = batch->world;
    const float(*camera)[4] = world->views.items->to_world.rows;
    v3 eye = v3_splat((float[]){camera[0][3], camera[1][3], camera[2][3]});
    v3 back = v3_splat((float[]){camera[0][2], camera[1][2], camera[2][2]});
    for (size_t i = 0; i < rays->count; i += LANES) {
        encounter met;
        meet(batch, &batch->bank, geometry, rays, i, &met);
        v3 gap = v3_sub(eye, met.surface.point);
        vf depth = world->shot->projection == LR_PANORAMA ? v3_length(gap) : v3_dot(gap, back);
        for (int lane = 0; lane < LANES; lane++)
            batch->sightings[met.slots[lane]] =
                (lr_sighting){met.surface.instance[lane], met.surface.primitive[lane], depth[lane]};
        send_through(batch, &met, passes_through(&met, vsplat(0.499F)), through);
    }
}

void trace_sightings(lr_batch *batch)
{
    static const journey stages = {NULL, sight_nothing, sight_surface};
    follow(batch, &stages, &batch->bank, &batch->next);
}

static lr_vec3 first_lane(v3 a)
{
    return (lr_vec3){a.x[0], a.y[0], a.z[0]};
}

bool probe(lr_batch *batch, lr_vec3 origin, lr_vec3 direction, double limit, lr_contact *contact)
{
    ray_row *ray = batch->bank.rays;
    *ray = (ray_row){.limit = (float)fmin(limit, FAR), .hit = MISS};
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
    encounter met;
    meet(batch, &batch->bank, &world->geometries.items[world->instances.items[instance].geometry],
         one, 0, &met);
    *contact = (lr_contact){.instance = instance,
                            .primitive = met.surface.primitive[0],
                            .material = met.surface.material[0],
                            .distance = ray->limit,
                            .point = first_lane(met.surface.point),
                            .normal = first_lane(met.at.normal),
                            .beyond = first_lane(departure(&met, vall_lanes())),
                            .front = vany(met.at.front)};
    return true;
}
