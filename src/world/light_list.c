#include "world/light_list.h"

static lr_vec3 placed_axis(const lr_transform *to_world, lr_light_cone cone)
{
    lr_vec3 y = lr_transform_column(to_world, 1);
    if (cone.spills) {
        lr_vec3 normal =
            vec3_cross(lr_transform_column(to_world, 2), lr_transform_column(to_world, 0));
        y = vec3_scale(normal, vec3_dot(normal, y) < 0 ? -1 : 1);
    }
    return vec3_scale(vec3_normalize(y), cone.axis.y);
}

bool lr_light_list_add(lr_light_list *self, lr_light light, lr_bounds unit, lr_light_cone cone,
                       double power)
{
    lr_error *error = self->builder->error;
    lr_bounds bounds = bounds_empty();
    lr_light_leaf leaf = {cone, (float)fmin(power, 1e30), (uint32_t)self->world->lights.count};
    for (uint32_t i = 0; i <= light.track.segments; i++) {
        lr_transform to_world =
            lr_transform_of(&self->world->matrices.items[light.track.first + i]);
        bounds = bounds_union(bounds, lr_transform_bounds(&to_world, unit));
        if (leaf.cone.angle >= LR_PI)
            continue;
        lr_vec3 axis = placed_axis(&to_world, cone);
        if (!i)
            leaf.cone.axis = axis;
        /* It turns while the shutter is open, or has no area. */
        if (!(vec3_dot(axis, leaf.cone.axis) > 1 - 1e-9))
            leaf.cone = LR_EVERY_WAY;
    }
    lr_box box = lr_box_from_bounds(bounds, (uint32_t)self->boxes.count);
    return lr_array_push(&self->boxes, box, error) && lr_array_push(&self->leaves, leaf, error) &&
           lr_array_push(&self->world->lights, light, error);
}
