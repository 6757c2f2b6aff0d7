/* Light from beyond the scene: the background and suns. */
#include "kernel/light.h"
#include "kernel/texture.h"

/* A narrower sun counts as a single direction. */
#define NARROWEST_SUN 1e-10F

/* Radiance over a disc gives this much less irradiance than its solid angle says. */
INLINE vf sun_obliquity(vf spread)
{
    return 1 - 0.5F * spread;
}

light_sample sample_sun(const lr_world *world, vu sun, vpair spot)
{
    vf f[8];
    vload_rows8(world->suns.items, 8, spill(sun).at, f);
    vf spread = f[3];
    return distant_light(direction_around(v3_from(f), spot.u * spread, spot.v),
                         v3_scale(v3_from(f + 4), 1 / sun_obliquity(spread)),
                         vkeep(vless(vsplat(NARROWEST_SUN), spread), (0.5F / PI) / spread));
}

static v3 sun_light(const lr_world *world, v3 direction, vf bounce_pdf)
{
    v3 sum = v3_zero();
    for (const lr_sun *sun = world->suns.items; sun < world->suns.items + world->suns.count;
         sun++) {
        v3 gap = v3_sub(direction, v3_splat(sun->toward));
        vm within = vless(v3_dot(gap, gap), vsplat(2 * sun->spread));
        if (sun->spread <= NARROWEST_SUN || !vany(within))
            continue;
        vf pdf = vsplat((0.5F / PI) / sun->spread);
        vf weight = mis_weight(bounce_pdf, pdf / (float)light_group_count(world));
        sum = v3_add_scaled(sum, v3_splat(sun->irradiance),
                            vkeep(within, weight * pdf / sun_obliquity(vsplat(sun->spread))));
    }
    return sum;
}

/* A place in the background image, from its top left, with the sine of the angle from straight up.
 */
typedef struct {
    vf across, down, sine;
} sky_place;

static v3 image_light(const lr_world *world, sky_place at)
{
    const lr_sky *sky = &world->shot->sky;
    texel found =
        filter_bitmap(world->palette->bitmaps.items[sky->bitmap], (vpair){at.across, 1 - at.down},
                      LR_WRAP_REPEAT, LR_WRAP_CLAMP, true);
    return v3_scale(found.color, vsplat(sky->strength));
}

/* The width of entry `index` of running sums. */
INLINE vf step_at(const float *sums, vu index)
{
    return vgather(sums + 1, index) - vgather(sums, index);
}

INLINE vf cell_pdf(const lr_sky_density *grid, vf chance, vf sine)
{
    return chance * (float)(grid->columns * grid->rows) / vmax(2 * PI * PI * sine, vsplat(1e-9F));
}

static vf sky_pdf(const lr_sky_density *grid, sky_place at)
{
    vu row = vtruncate(vclamp(at.down, 0, 1 - ROUNDING) * (float)grid->rows) & (grid->rows - 1);
    vu column = vtruncate(at.across * (float)grid->columns) & (grid->columns - 1);
    return cell_pdf(
        grid, step_at(grid->down, row) * step_at(grid->across, row * (grid->columns + 1) + column),
        at.sine);
}

/* Where running sums that start at `first` pass `value`, from 0 to 1. Scales `chance` by the step.
 */
INLINE vf invert_sums(const float *sums, vu first, uint32_t count, vf value, vu *entry, vf *chance)
{
    vu index = first;
    for (uint32_t step = count / 2; step; step /= 2)
        index = vselect_u(vless_equal(vgather(sums, index + step), value), index + step, index);
    vf width = step_at(sums, index);
    *entry = index - first;
    *chance *= width;
    return (vto_float(*entry) + (value - vgather(sums, index)) / width) / (float)count;
}

light_sample sample_sky(const lr_world *world, vpair spot)
{
    const lr_sky_density *grid = &world->sky_density;
    vu row, column;
    vf chance = vsplat(1),
       down = invert_sums(grid->down, vsplat_u(0), grid->rows, spot.u, &row, &chance);
    vf across = invert_sums(grid->across, row * (grid->columns + 1), grid->columns, spot.v, &column,
                            &chance);
    vangle tilt = vsincos(0.5F * down), around = vsincos(across - 0.5F - world->shot->sky.turns);
    v3 direction =
        v3_normalize((v3){tilt.sine * around.sine, tilt.cosine, -tilt.sine * around.cosine});
    vf pdf = cell_pdf(grid, chance, tilt.sine);
    return distant_light(
        direction, v3_scale(image_light(world, (sky_place){across, down, tilt.sine}), 1 / pdf),
        pdf);
}

static v3 weighted_image_light(const lr_world *world, v3 d, vf bounce_pdf)
{
    sky_place at = {.across = vatan2(d.x, -d.z) + 0.5F + world->shot->sky.turns,
                    .sine = vsqrt(vfma(d.x, d.x, d.z * d.z))};
    at.across -= vfloor(at.across);
    at.down = 2 * vatan2(at.sine, d.y);
    v3 light = image_light(world, at);
    if (!world->sky_density.rows || !vany(vpositive(bounce_pdf)))
        return light;
    return v3_scale(light, mis_weight(bounce_pdf, sky_pdf(&world->sky_density, at) /
                                                      (float)light_group_count(world)));
}

void add_sky(lr_batch *batch, const slot_list *escaped)
{
    const lr_world *world = batch->world;
    const lr_sky *sky = &world->shot->sky;
    if (!batch->bounce && batch->frame->transparent) {
        for (size_t i = 0; i < escaped->count; i++)
            batch->radiance[escaped->slots[i]][3] = 0;
        return;
    }
    /* Like other lights, a sun is no shape: the camera does not see it. */
    bool suns = world->suns.count && batch->bounce && batch->frame->mode == LR_MODE_PATH;
    for (const uint32_t *slots = escaped->slots; slots < escaped->slots + escaped->count;
         slots += LANES) {
        v3 direction = v3_load_rows((const float *)batch->bank.rays + 3, 8, slots);
        vf path[4];
        vload_rows4(batch->paths, 8, slots, path);
        v3 light = sky->bitmap == LR_NO_INDEX
                       ? v3_lerp(v3_splat(sky->bottom), v3_splat(sky->top),
                                 vfma(direction.y, vsplat(0.5F), vsplat(0.5F)))
                       : weighted_image_light(world, direction, path[3]);
        if (suns)
            light = v3_add(light, sun_light(world, direction, path[3]));
        add_radiance(batch, slots, v3_mul(v3_from(path), light), batch->bounce);
    }
}
