#include "kernel/lights/sky.h"

#include "image/image.h"
#include "kernel/formula/interpreter.h"
#include "kernel/shading/texture.h"

/* A place in the background image, from its top left, with the sine of the angle from straight up.
 */
typedef struct {
    vf across, down, sine;
} sky_place;

static v3 image_light(const lr_world *world, sky_place at)
{
    const lr_sky *sky = &world->shot->sky;
    texel found =
        filter_bitmap(world->material_table->maps.bitmaps.items[sky->bitmap],
                      (vpair){at.across, 1 - at.down}, LR_WRAP_REPEAT, LR_WRAP_CLAMP, true);
    return v3_scale(found.color, vsplat(sky->strength));
}

static v3 formula_light(const lr_sky *sky, v3 direction)
{
    vf point[3], color[3];
    v3_to(point, direction);
    const float *inputs[LR_INPUT_COUNT] = {(float *)point, (float *)(point + 1),
                                           (float *)(point + 2)};
    float *outputs[] = {(float *)color, (float *)(color + 1), (float *)(color + 2)};
    evaluate_formula(sky->formula, inputs, outputs, LANES);
    if (sky->formula->output_count == 1)
        color[1] = color[2] = color[0];
    for (int i = 0; i < 3; i++) /* a NaN counts as 0 */
        color[i] = vmin(vkeep(vpositive(color[i]), color[i]), vsplat((float)LR_MAX_MAGNITUDE));
    return v3_scale(v3_from(color), vsplat(sky->strength));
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
    v3 light = world->shot->sky.formula ? formula_light(&world->shot->sky, direction)
                                        : image_light(world, (sky_place){across, down, tilt.sine});
    return distant_light(direction, v3_scale(light, 1 / pdf), pdf);
}

INLINE sky_place place_of(const lr_sky *sky, v3 d)
{
    sky_place at = {.across = vatan2(d.x, -d.z) + 0.5F + sky->turns,
                    .sine = vsqrt(vfma(d.x, d.x, d.z * d.z))};
    at.across -= vfloor(at.across);
    at.down = 2 * vatan2(at.sine, d.y);
    return at;
}

/* Of an image or a formula. */
static v3 weighted_light(const lr_world *world, v3 direction, vf bounce_pdf)
{
    const lr_sky *sky = &world->shot->sky;
    sky_place at = place_of(sky, direction);
    v3 light = sky->formula ? formula_light(sky, direction) : image_light(world, at);
    if (!world->sky_density.rows || !vany(vpositive(bounce_pdf)))
        return light;
    return v3_scale(light, mis_weight(bounce_pdf, sky_pdf(&world->sky_density, at) /
                                                      (float)light_group_count(world)));
}

/* The table's first and last texels lie at 0 and 1; see world/daylight.h. */
static v3 daylight_radiance(const lr_world *world, v3 d)
{
    const lr_bitmap *table = world->daylight;
    vf around = vatan2(d.x, -d.z) - world->shot->sky.turns;
    vf up = vatan2(d.y, vsqrt(vfma(d.x, d.x, d.z * d.z)));
    vpair place = {vsqrt(2 * vabs(around - vround(around))),
                   0.5F + vflip_sign(vsqrt(vabs(up)), up)};
    place.u =
        vlerp(vsplat(0.5F), vsplat((float)table->width - 0.5F), place.u) / (float)table->width;
    place.v =
        vlerp(vsplat(0.5F), vsplat((float)table->height - 0.5F), place.v) / (float)table->height;
    return v3_scale(filter_bitmap(table, place, LR_WRAP_CLAMP, LR_WRAP_CLAMP, false).color,
                    vsplat(world->shot->sky.strength));
}

v3 sky_radiance(const lr_world *world, v3 direction, vf bounce_pdf)
{
    const lr_sky *sky = &world->shot->sky;
    if (sky->bitmap != LR_NO_INDEX || sky->formula)
        return weighted_light(world, direction, bounce_pdf);
    if (world->daylight)
        return daylight_radiance(world, direction);
    return v3_lerp(v3_splat(sky->bottom), v3_splat(sky->top),
                   vfma(direction.y, vsplat(0.5F), vsplat(0.5F)));
}
