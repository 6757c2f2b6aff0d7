/* A cylinder with caps. Its unit shape has radius 1 and runs from y = 0 to y = 1. */
#include "scene/objects/class.h"

static void set_defaults(lr_object_def *def)
{
    def->cylinder.to = (lr_vec3){0, 1, 0};
    def->cylinder.radius = 1;
}

static bool check(const lr_object_def *def, lr_error *error)
{
    return lr_check_ends(def->cylinder.from, def->cylinder.to, error) &&
           lr_check_positive("radius", def->cylinder.radius, error);
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    lr_vec3 extent =
        lr_round_extent(to_world, vec3_normalize(vec3_sub(def->cylinder.to, def->cylinder.from)));
    lr_bound_round(bounder, to_world, def->cylinder.from, def->cylinder.radius, extent);
    lr_bound_round(bounder, to_world, def->cylinder.to, def->cylinder.radius, extent);
}

static lr_transform form(const lr_object_def *def)
{
    lr_vec3 axis = vec3_sub(def->cylinder.to, def->cylinder.from);
    return lr_round_form(axis, def->cylinder.from, def->cylinder.radius, vec3_length(axis));
}

static lr_unit_shape unit_shape(const lr_object_def *def)
{
    (void)def;
    return (lr_unit_shape){.bounds = {{-1, 0, -1}, {1, 1, 1}}};
}

static double visible_area(const lr_transform *to_world)
{
    double base = lr_base_area(to_world);
    return LR_PI / 2 * (base + sqrt(base) * vec3_length(lr_transform_column(to_world, 1)));
}

const lr_object_class lr_cylinder_class = {
    .role = LR_ROLE_SHAPE,
    .set_defaults = set_defaults,
    .check = check,
    .bound = bound,
    .form = form,
    .unit_shape = unit_shape,
    .visible_area = visible_area,
};
