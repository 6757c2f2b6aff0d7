/* Point and spot lights. */
#include "kernel/lights/light.h"

static light_sample sample_point(const lr_world *world, const placed_light *light, vm lanes,
                                 v3 from, vpair spot)
{
    (void)lanes, (void)spot;
    LOAD_FIELDS(row, lr_light, intensity, 4, world->lights.items, light->index.at);
    v3 gap = v3_sub(light->to_world.origin, from), direction = v3_normalize(gap);
    vf squared = v3_dot(gap, gap);
    vm lit = vless_equal(NUMBER(row, least_cosine),
                         -v3_dot(direction, v3_normalize(light->to_world.y))) &
             vless(vsplat(1e-24F), squared);
    light_sample found = distant_light(
        direction, v3_keep(lit, v3_scale(VECTOR(row, intensity), 1 / squared)), vsplat(0));
    /* A light set right on a ceiling is not shadowed by it. */
    found.distance = vsqrt(squared);
    found.tmax = found.distance * (1 - 1e-4F);
    return found;
}

const light_class point_light = {.sample = sample_point};
