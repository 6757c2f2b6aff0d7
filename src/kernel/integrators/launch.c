/* A photon is made backward: pick a point that it must go through, then sample the light from
 * there, just as a shadow ray would. So every kind of light casts photons with no code of its own.
 *
 * For a sun or the sky the point lies on a plane across the light. For other lights it lies on a
 * sphere around the light, which is that plane bent by stereographic projection. The unit square
 * covers the plane through the equal-area octahedral map of the sphere (Clarberg, "Fast equal-area
 * mapping of the (hemi)sphere using SIMD", 2008), so only its corners lie infinitely far out. */
#include "kernel/integrators/launch.h"
#include "kernel/integrators/caustics.h"
#include "kernel/integrators/emitters.h"
#include "kernel/lights/select.h"
#include "kernel/lights/sky.h"
#include "kernel/lights/sun.h"
#include "kernel/track.h"

typedef struct {
    vf u, v;
    v3 target;
    bool is_aimed;
} aim;

typedef struct {
    v3 point;
    light_sample light; /* from that point; its weight is the photon's flux */
} start;

static void aim_at_plane(aim *at, v3 plane)
{
    vf squared = vfma(plane.x, plane.x, plane.z * plane.z),
       part = 4 * vatan2(vabs(plane.z), vabs(plane.x));
    vm outer = vless(vsplat(1), squared);
    vf ring = vsqrt(2 * vmin(squared, vsplat(1)) / (1 + squared)), x = ring * (1 - part),
       z = ring * part;
    at->u = vclamp(0.5F + 0.5F * vflip_sign(vselect(outer, 1 - z, x), plane.x), 0, 1 - ROUNDING);
    at->v = vclamp(0.5F + 0.5F * vflip_sign(vselect(outer, 1 - x, z), plane.z), 0, 1 - ROUNDING);
}

/* From the square to the plane y = 0, or back if the photon is aimed at `plane`. `stretch` gets the
 * root of the plane's area for a unit of the square's. */
INLINE v3 plane_point(aim *at, v3 plane, vf *stretch)
{
    if (at->is_aimed)
        aim_at_plane(at, plane);
    vf x = 2 * at->u - 1, z = 2 * at->v - 1, inner = 1 - vabs(x) - vabs(z);
    vf ring = vmax(1 - vabs(inner), vsplat(1e-6F)), ratio = ring * ring / (2 - ring * ring);
    vf squared = vselect(vnegative(inner), 1 / ratio, ratio), radius = vsqrt(squared);
    vangle around = vsincos(0.125F * ((vabs(z) - vabs(x)) / ring + 1));
    *stretch = 1.7724539F * (1 + squared); /* the root of pi */
    return (v3){vflip_sign(radius * around.cosine, x), vsplat(0),
                vflip_sign(radius * around.sine, z)};
}

static start from_afar(const lr_batch *batch, vu light, vm lanes, vpair spot, aim *at)
{
    const lr_caustics *caustics = batch->context->caustics;
    vm sky = lanes & vis(light, LR_LAUNCH_SKY), sun = lanes & ~sky;
    light_sample found = distant_light(v3_zero(), v3_zero(), vsplat(0));
    if (vany(sun))
        found = sample_sun(batch->world, vselect_u(sun, light - LR_LAUNCH_SUN, vsplat_u(0)), spot);
    if (vany(sky)) {
        light_sample own = sample_sky(batch->world, spot);
        own.weight = v3_scale(own.weight, carried_of_sky(caustics, v3_scale(own.weight, own.pdf)));
        found = choose_light(sky, own, found);
    }
    vmatrix basis = basis_around(found.direction);
    v3 center = v3_splat(caustics->center);
    vf radius = vsplat(caustics->radius), stretch;
    v3 plane = plane_point(
        at, v3_scale(matrix_dots(&basis, v3_sub(at->target, center)), 1 / radius), &stretch);
    stretch *= radius;
    found.weight = v3_scale(found.weight, stretch * stretch);
    found.distance = vsplat(caustics->start_distance);
    return (start){v3_add_scaled(center, matrix_vector(&basis, plane), radius), found};
}

static start from_lamp(const lr_batch *batch, vu light, vf time, vpair spot, aim *at)
{
    const lr_world *world = batch->world;
    const lr_caustics *caustics = batch->context->caustics;
    LOAD_FIELDS(row, lr_light, track, 4, world->lights.items, spill(light).at);
    vmatrix lamp = track_at(world, INTEGER(row, track.first), INTEGER(row, track.segments), time);
    v3 gap = v3_sub(v3_splat(caustics->center), lamp.origin);
    vf distance = v3_length(gap), size = v3_length(lamp.x) + v3_length(lamp.y) + v3_length(lamp.z);
    /* Among the casters there is no one way to look, and all directions start out equal. */
    vm among = vless(distance, vsplat(0.5F * caustics->radius));
    vmatrix basis =
        basis_around(v3_select(among, (v3){vsplat(0), vsplat(-1), vsplat(0)}, v3_normalize(gap)));
    vf spread = vselect(among, vsplat(1), 0.5F * caustics->radius / distance);

    vf stretch;
    v3 wanted = matrix_dots(&basis, v3_normalize(v3_sub(at->target, lamp.origin)));
    v3 plane = v3_scale(
        plane_point(at, v3_scale(wanted, 1 / (spread * (1 + wanted.y) + 1e-12F)), &stretch),
        spread);
    vf squared = v3_dot(plane, plane), shrink = 1 / (1 + squared);
    v3 outward = matrix_vector(
        &basis, (v3){2 * shrink * plane.x, (1 - squared) * shrink, 2 * shrink * plane.z});
    vf radius = vmax(distance, 1.5F * size);
    stretch *= 2 * radius * spread * shrink;

    v3 point = v3_add_scaled(lamp.origin, outward, radius);
    light_sample found = sample_one_light(world, light, point, time, spot);
    found.weight =
        v3_scale(found.weight, stretch * stretch * vabs(v3_dot(found.direction, outward)));
    return (start){point, found};
}

static void launch_vector(lr_batch *batch, const lr_volley *volley, size_t first,
                          slot_list *glowing)
{
    const uint32_t *slots = batch->next.slots + first;
    vu number = vload_u(slots);
    sampler random = {number % LR_PHOTON_ROWS,
                      remix(remix((uint32_t)volley->seed + number / LR_PHOTON_ROWS))};
    vf time = draw_one(batch, random, FOR_TIME);
    vstore(batch->times + first, time);
    vpair spot = draw_pair(batch, random, FOR_PIXEL);

    LOAD_RECORD(row, lr_launch, volley->launches, slots);
    vu light = INTEGER(row, light);
    vm local = vless_i((vi)light, (vi)vsplat_u(LR_LAUNCH_SUN));
    aim lamp = {NUMBER(row, u), NUMBER(row, v), VECTOR(row, target), volley->is_aimed}, afar = lamp;
    start found = {0};
    if (vany(~local))
        found = from_afar(batch, light, ~local, spot, &afar);
    if (vany(local)) {
        start own = from_lamp(batch, vselect_u(local, light, vsplat_u(0)), time, spot, &lamp);
        found = (start){v3_select(local, own.point, found.point),
                        choose_light(local, own.light, found.light)};
    }
    NUMBER(row, u) = vselect(local, lamp.u, afar.u);
    NUMBER(row, v) = vselect(local, lamp.v, afar.v);
    STORE_FIELDS(row, volley->launches, slots);

    /* A glowing shape is read by a short ray, which also finds a safe place to start from. */
    v3 toward = found.light.direction, flux = v3_scale(found.light.weight, NUMBER(row, weight));
    vm is_shape = ~vis(found.light.instance, LR_NO_INDEX);
    vf margin = vfma(v3_size(found.point), vsplat(64 * ROUNDING),
                     found.light.distance * vselect(is_shape, vsplat(2e-4F), vsplat(1e-4F)));
    v3 origin = v3_add_scaled(found.point, toward, found.light.distance - margin);
    store_rays(batch->bank.rays, slots, new_ray(origin, v3_negate(toward)));
    store_paths(batch, slots,
                (vpath){.throughput = flux,
                        .pdf = vsplat(1),
                        .random = random,
                        .history = (PATH_SCATTERED | PATH_DIFFUSE) |
                                   flag_if(local & ~is_shape, PHOTON_FROM_POINT)});
    is_shape &= vpositive(v3_mean(flux)) & vfirst_lanes(volley->count - first);
    if (!vany(is_shape))
        return;
    /* A shape that is sampled through a box lies somewhere in its depth. */
    vf depth = vmax(found.light.tmax - 1.01F * found.light.distance, vsplat(0));
    store_rays(batch->shadow_bank.rays, slots,
               (vray){origin, toward, 3 * margin + depth, vsplat_u(MISS)});
    store_target(batch->shadows, STRIDE_OF(shadow_row), slots, flux, &found.light);
    append(glowing, is_shape, number);
}

void launch_photons(lr_batch *batch, const lr_volley *volley)
{
    slot_list *all = &batch->next, glowing, rays;
    for (size_t i = 0; i < volley->count; i += LANES)
        vstore_u(all->slots + i, vlane_numbers() + (uint32_t)i);
    all->count = volley->count;
    close_list(all);
    batch->bounce = batch->stage = 0;
    glowing.count = 0;
    for (size_t i = 0; i < volley->count; i += LANES)
        launch_vector(batch, volley, i, &glowing);

    /* Photons count bounces from 1, since 0 means a ray from the camera. */
    batch->bounce = 1;
    copy_list(&rays, &glowing);
    find_emitters(batch, &rays);
    for (size_t i = 0; i < glowing.count; i++) {
        uint32_t slot = glowing.slots[i];
        memcpy(batch->paths[slot].throughput, batch->shadows[slot].weight, sizeof(float[3]));
        memcpy(batch->bank.rays[slot].origin, batch->shadow_bank.rays[slot].origin,
               sizeof(float[3]));
    }
    all->count = 0;
    for (uint32_t slot = 0; slot < volley->count; slot++) {
        const float *flux = batch->paths[slot].throughput;
        float sum = flux[0] + flux[1] + flux[2];
        all->slots[all->count] = slot;
        all->count += sum > 0 && sum < 1e30F;
        batch->bank.media[slot] = volley->source_media[volley->launches[slot].source];
    }
}
