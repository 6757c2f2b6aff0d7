/* Point and spot lights. */
#include "kernel/lights/light.h"

/* A sphere shrinks to this part of its distance, so that no point is ever inside it. */
#define LARGEST_SINE 0.9F

/* From 0 outside a spot's cone to 1 within the part that does not fade. */
INLINE vf falloff(vf cosine, vf least, vf full)
{
    vf t = vclamp((cosine - least) / vmax(full - least, vsplat(1e-20F)), 0, 1);
    return vselect(vless_equal(full, cosine), vsplat(1), t * t * (3 - 2 * t));
}

/* Spreads a point's light over a sphere of even radiance, which gives a surface that sees all of it
 * the same irradiance. Directions are spread evenly over the sphere's outline. */
static void spread_over_sphere(light_sample *found, vf radius, vpair spot)
{
    vf edge = vmin(radius / (found->distance + TINY), vsplat(LARGEST_SINE));
    vf sine_squared = spot.u * edge * edge, cosine = vsqrt(1 - sine_squared);
    found->direction = direction_around(found->direction, sine_squared / (1 + cosine), spot.v);
    found->weight = v3_scale(found->weight, 1 / cosine);
    found->distance *= cosine - edge * vsqrt(1 - spot.u);
}

static light_sample sample_point(const lr_world *world, const placed_light *light, vm lanes,
                                 v3 from, vpair spot)
{
    LOAD_FIELDS(row, lr_light, intensity, 8, world->lights.items, light->index.at);
    v3 gap = v3_sub(light->to_world.origin, from), direction = v3_normalize(gap);
    vf squared = v3_dot(gap, gap), scale = v3_length(light->to_world.y);
    vf cosine = -v3_dot(direction, light->to_world.y) / (scale + TINY), area = NUMBER(row, area);
    /* An area light's stand-in gives what a disk of that area does along its axis. */
    vf share = falloff(cosine, NUMBER(row, least_cosine), NUMBER(row, full_cosine)) *
               vselect(vpositive(area), vabs(cosine), vsplat(1)) /
               vfma(area, vsplat(1 / PI), squared);
    light_sample found = distant_light(
        direction, v3_scale(VECTOR(row, intensity), vkeep(vless(vsplat(1e-24F), squared), share)),
        vsplat(0));
    found.distance = vsqrt(squared);
    if (vany(lanes & vpositive(NUMBER(row, radius))))
        spread_over_sphere(&found, NUMBER(row, radius) * scale, spot);
    /* A light set right on a ceiling is not shadowed by it. */
    found.tmax = found.distance * (1 - 1e-4F);
    return found;
}

const light_class point_light = {.sample = sample_point};
