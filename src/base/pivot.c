#include "base/pivot.h"

lr_bounding_ball lr_ball_around(lr_bounds bounds)
{
    if (bounds_is_empty(bounds))
        return (lr_bounding_ball){0};
    return (lr_bounding_ball){bounds_center(bounds),
                              vec3_length(vec3_sub(bounds.max, bounds.min)) / 2};
}

static lr_vec3 shift_of(const lr_transform *a, const lr_transform *b, lr_vec3 point)
{
    return vec3_sub(lr_transform_point(b, point), lr_transform_point(a, point));
}

/* The point nearest `near` of those that move least, by damped least squares. */
static lr_vec3 stillest_point(const lr_transform *a, const lr_transform *b, lr_vec3 near)
{
    lr_vec3 columns[3], shift = shift_of(a, b, near);
    for (int i = 0; i < 3; i++)
        columns[i] = vec3_sub(lr_transform_column(b, i), lr_transform_column(a, i));
    double size = 0;
    for (int i = 0; i < 3; i++)
        size += vec3_dot(columns[i], columns[i]);
    lr_transform normal = {0}, inverse;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            normal.m[i][j] = vec3_dot(columns[i], columns[j]) / size + (i == j ? 1e-6 : 0);
    if (!(size > 0) || !lr_invert(&normal, &inverse))
        return near;
    lr_vec3 pull = {vec3_dot(columns[0], shift), vec3_dot(columns[1], shift),
                    vec3_dot(columns[2], shift)};
    return vec3_sub(near, lr_transform_vector(&inverse, vec3_scale(pull, 1 / size)));
}

lr_transform lr_blend_about(const lr_transform *a, const lr_transform *b, double t,
                            lr_bounding_ball thing)
{
    lr_transform blend = lr_transform_blend(a, b, t);
    /* A thing that was modelled round the origin, or that circles it, turns about that. */
    if (t == 0 || t == 1 || vec3_length(thing.center) <= thing.radius / 2 ||
        vec3_length(shift_of(a, b, vec3_splat(0))) <= vec3_length(shift_of(a, b, thing.center)))
        return blend;
    lr_vec3 pivot = stillest_point(a, b, thing.center);
    if (!(vec3_length(vec3_sub(pivot, thing.center)) <= thing.radius))
        pivot = thing.center;
    lr_vec3 wanted = vec3_lerp(lr_transform_point(a, pivot), lr_transform_point(b, pivot), t);
    lr_transform correction = lr_translate(vec3_sub(wanted, lr_transform_point(&blend, pivot)));
    return lr_compose(&correction, &blend);
}
