#include "kernel/lights/sun.h"

/* A narrower sun counts as a single direction. */
#define NARROWEST_SUN 1e-10F

/* Radiance over a disc gives this much less irradiance than its solid angle says. */
INLINE vf sun_obliquity(vf spread)
{
    return 1 - 0.5F * spread;
}

light_sample sample_sun(const lr_world *world, vu sun, vpair spot)
{
    LOAD_RECORD(row, lr_sun, world->suns.items, spill(sun).at);
    vf spread = NUMBER(row, spread);
    return distant_light(direction_around(VECTOR(row, toward), spot.u * spread, spot.v),
                         v3_scale(VECTOR(row, irradiance), 1 / sun_obliquity(spread)),
                         vkeep(vless(vsplat(NARROWEST_SUN), spread), (0.5F / PI) / spread));
}

/* One sun's radiance along a direction, with its MIS weight. */
INLINE v3 disc_radiance(const lr_world *world, const lr_sun *sun, v3 direction, vf bounce_pdf)
{
    v3 gap = v3_sub(direction, v3_splat(sun->toward));
    vm within = vless(v3_dot(gap, gap), vsplat(2 * sun->spread));
    if (sun->spread <= NARROWEST_SUN || !vany(within))
        return v3_zero();
    vf pdf = vsplat((0.5F / PI) / sun->spread);
    vf weight = mis_weight(bounce_pdf, pdf / (float)light_group_count(world));
    return v3_scale(v3_splat(sun->irradiance),
                    vkeep(within, weight * pdf / sun_obliquity(vsplat(sun->spread))));
}

v3 sky_sun_radiance(const lr_world *world, v3 direction)
{
    for (size_t i = 0; i < world->suns.count; i++)
        if (world->suns.items[i].is_in_sky)
            return disc_radiance(world, &world->suns.items[i], direction, vsplat(0));
    return v3_zero();
}

v3 sun_radiance(const lr_world *world, v3 direction, vf bounce_pdf)
{
    v3 sum = v3_zero();
    for (size_t i = 0; i < world->suns.count; i++)
        sum = v3_add(sum, disc_radiance(world, &world->suns.items[i], direction, bounce_pdf));
    return sum;
}
