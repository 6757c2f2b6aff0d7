/* A disk. Its unit shape has radius 1 and lies in y = 0. */
#include "scene/objects/class.h"

static void set_defaults(lr_object_def *def)
{
    def->disk.normal = (lr_vec3){0, 1, 0};
    def->disk.radius = 1;
}

static bool check(const lr_object_def *def, lr_error *error)
{
    return lr_check_point("center", def->disk.center, error) &&
           lr_check_direction("normal", def->disk.normal, error) &&
           lr_check_positive("radius", def->disk.radius, error);
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    lr_vec3 extent = lr_round_extent(to_world, vec3_normalize(def->disk.normal));
    lr_bound_round(bounder, to_world, def->disk.center, def->disk.radius, extent);
}

static lr_transform form(const lr_object_def *def)
{
    return lr_round_form(def->disk.normal, def->disk.center, def->disk.radius, def->disk.radius);
}

static lr_unit_shape unit_shape(const lr_object_def *def)
{
    (void)def;
    return (lr_unit_shape){.bounds = {{-1, 0, -1}, {1, 0, 1}}};
}

static double visible_area(const lr_transform *to_world)
{
    return LR_PI * lr_base_area(to_world) / 2;
}

const lr_object_class lr_disk_class = {
    .role = LR_ROLE_SHAPE,
    .set_defaults = set_defaults,
    .check = check,
    .bound = bound,
    .form = form,
    .unit_shape = unit_shape,
    .visible_area = visible_area,
};
