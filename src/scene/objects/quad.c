/* A parallelogram. Its unit shape is the unit square in z = 0. */
#include "scene/objects/class.h"

static void set_defaults(lr_object_def *def)
{
    def->quad.u = (lr_vec3){1, 0, 0};
    def->quad.v = (lr_vec3){0, 1, 0};
}

static bool check(const lr_object_def *def, lr_error *error)
{
    lr_vec3 corner = def->quad.corner, u = def->quad.u, v = def->quad.v;
    if (!lr_check_point("corner", corner, error) || !lr_check_direction("u", u, error) ||
        !lr_check_direction("v", v, error))
        return false;
    double sine = vec3_length(vec3_cross(vec3_normalize(u), vec3_normalize(v)));
    return sine > 1e-9 ||
           lr_refuse(error, "u and v must not be parallel, got {%g, %g, %g} and {%g, %g, %g}", u.x,
                     u.y, u.z, v.x, v.y, v.z);
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    for (int i = 0; i < 4; i++) {
        lr_vec3 offset = vec3_add(vec3_scale(def->quad.u, i & 1), vec3_scale(def->quad.v, i >> 1));
        lr_vec3 corner = lr_transform_point(to_world, vec3_add(def->quad.corner, offset));
        bounder->bounds = bounds_with_point(bounder->bounds, corner);
    }
}

static lr_transform form(const lr_object_def *def)
{
    lr_vec3 front = vec3_cross(def->quad.u, def->quad.v);
    front = vec3_scale(front, 1 / sqrt(vec3_length(front)));
    return lr_transform_from_columns(def->quad.u, def->quad.v, front, def->quad.corner);
}

const lr_object_class lr_quad_class = {
    .role = LR_ROLE_SHAPE,
    .set_defaults = set_defaults,
    .check = check,
    .bound = bound,
    .form = form,
};
