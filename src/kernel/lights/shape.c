/* Glowing shapes. One is sampled only for a direction. The shadow ray then has to hit that
 * primitive, and reads its emission there, so textures, sides and colours need no second code path.
 */
#include "kernel/lights/light.h"

typedef struct {
    const vmatrix *to_world;
    vu shape;
    vm lanes, is_round;
} glowing_shape;

/* Takes the lanes of one kind of geometry out of `left`, which must have some. */
INLINE const shape_class *next_shape(const glowing_shape *light, vm *left, vm *lanes)
{
    uint32_t kind = light->shape[__builtin_ctz(vbits(*left))];
    *lanes = *left & vis(light->shape, kind);
    *left &= ~*lanes;
    return shape_of(kind);
}

/* A sphere seen from outside is sampled over the cone that it fills. Gives 1 - cos for that. */
INLINE vf cone_drop(const glowing_shape *light, v3 from, vm *in_cone)
{
    v3 gap = v3_sub(light->to_world->origin, from);
    vf sine_squared = v3_dot(light->to_world->x, light->to_world->x) / v3_dot(gap, gap);
    *in_cone = light->is_round & vless(sine_squared, vsplat(0.9999F));
    return sine_squared / (1 + vsafe_sqrt(1 - sine_squared));
}

/* Per solid angle, for a point `gap` away where the world's normal is `normal`. */
INLINE vf area_pdf(const glowing_shape *light, v3 gap, v3 normal)
{
    v3 unit_normal = matrix_dots(light->to_world, normal);
    vf density = vsplat(0), squared = v3_dot(gap, gap);
    for (vm lanes, left = light->lanes; vany(left);) {
        vf own = next_shape(light, &left, &lanes)->density(light->to_world, unit_normal);
        density = vselect(lanes, own, density);
    }
    vf per_area = density * (v3_length(unit_normal) / vabs(matrix_determinant(light->to_world)));
    return per_area * squared * (vsqrt(squared) / vabs(v3_dot(gap, normal)));
}

static void sample_area(const glowing_shape *light, v3 from, vpair spot, light_sample *found)
{
    v3 point = v3_zero(), normal = v3_zero();
    vm flat = vno_lanes();
    for (vm lanes, left = light->lanes; vany(left);) {
        const shape_class *shape = next_shape(light, &left, &lanes);
        v3 own_normal, own = shape->sample(light->to_world, spot, &own_normal);
        point = v3_select(lanes, own, point);
        normal = v3_select(lanes, own_normal, normal);
        flat |= shape->is_flat ? lanes : vno_lanes();
    }
    v3 gap = v3_add(matrix_vector(light->to_world, point), v3_sub(light->to_world->origin, from));
    vmatrix inverse_t = inverse_transpose(light->to_world);
    normal = v3_normalize(matrix_vector(&inverse_t, normal));
    found->direction = v3_normalize(gap);
    found->distance = v3_length(gap);
    found->tmax = 1.01F * found->distance;
    found->pdf = area_pdf(light, gap, normal);
    found->side = vkeep(~flat, vflip_sign(vsplat(1), v3_dot(gap, normal)));
}

static light_sample sample(const lr_world *world, const placed_light *placed, vm lanes, v3 from,
                           vpair spot)
{
    LOAD_FIELDS(row, lr_light, instance, 4, world->lights.items, placed->index.at);
    glowing_shape light = {&placed->to_world, INTEGER(row, shape), lanes,
                           vis(INTEGER(row, is_round), 1)};
    vm in_cone;
    vf drop = cone_drop(&light, from, &in_cone);
    light_sample found = {.instance = INTEGER(row, instance), .primitive = INTEGER(row, primitive)};
    if (vany(lanes & ~in_cone))
        sample_area(&light, from, spot, &found);
    if (vany(in_cone)) {
        v3 gap = v3_sub(placed->to_world.origin, from);
        light_sample cone = found;
        cone.direction = direction_around(v3_normalize(gap), spot.u * drop, spot.v);
        cone.tmax = 1.01F * v3_length(gap);
        vf middle = v3_dot(gap, cone.direction);
        v3 aside = v3_add_scaled(gap, cone.direction, -middle);
        cone.distance = middle - vsafe_sqrt(v3_dot(placed->to_world.x, placed->to_world.x) -
                                            v3_dot(aside, aside));
        cone.pdf = (0.5F / PI) / drop;
        cone.side = vsplat(-1);
        found = choose_light(in_cone, cone, found);
    }
    found.pdf = usable_pdf(found.pdf);
    found.weight = weight_of_pdf(found.pdf);
    return found;
}

static vf pdf(const lr_world *world, const placed_light *placed, vm lanes, v3 from, v3 direction,
              const surface *hit)
{
    LOAD_FIELDS(row, lr_light, instance, 4, world->lights.items, placed->index.at);
    glowing_shape light = {&placed->to_world, INTEGER(row, shape), lanes,
                           vis(INTEGER(row, is_round), 1)};
    vm in_cone, going_in = vnegative(v3_dot(direction, hit->normal)) ^ hit->inverted;
    vf cone_pdf = (0.5F / PI) / cone_drop(&light, from, &in_cone);
    return usable_pdf(vselect(in_cone, vkeep(going_in, cone_pdf),
                              area_pdf(&light, v3_sub(hit->point, from), hit->normal)));
}

const light_class shape_light = {sample, pdf};
