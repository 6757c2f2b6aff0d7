/* Two glowing triangles that make a parallelogram. As one light, they share one even spread of
 * points. As with other shapes, the shadow ray reads the emission. */
#include "kernel/lights/light.h"

/* Per solid angle, for a point `gap` away. */
INLINE vf area_pdf(const vmatrix *to_world, v3 gap)
{
    vf squared = v3_dot(gap, gap);
    return usable_pdf(squared *
                      (vsqrt(squared) / vabs(v3_dot(gap, v3_cross(to_world->x, to_world->z)))));
}

static light_sample sample(const lr_world *world, const placed_light *light, vm lanes, v3 from,
                           vpair spot)
{
    (void)lanes;
    LOAD_FIELDS(row, lr_light, instance, 4, world->lights.items, light->index.at);
    const vmatrix *to_world = &light->to_world;
    v3 corner = v3_sub(to_world->origin, from);
    v3 gap = v3_add_scaled(v3_add_scaled(corner, to_world->x, spot.u), to_world->z, spot.v);
    vu first = INTEGER(row, primitive);
    light_sample found = {.direction = v3_normalize(gap),
                          .pdf = area_pdf(to_world, gap),
                          .instance = INTEGER(row, instance),
                          .primitive =
                              vselect_u(vless(spot.u + spot.v, vsplat(1)), first, first + 1),
                          .distance = v3_length(gap)};
    found.tmax = 1.01F * found.distance;
    found.weight = weight_of_pdf(found.pdf);
    return found;
}

static vf pdf(const lr_world *world, const placed_light *light, vm lanes, v3 from, v3 direction,
              const surface *hit)
{
    (void)world, (void)lanes, (void)direction;
    return area_pdf(&light->to_world, v3_sub(hit->point, from));
}

const light_class quad_light = {sample, pdf};
