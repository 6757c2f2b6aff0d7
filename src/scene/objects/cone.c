/* A cone with caps, which may be cut short. Its unit shape runs from y = 0 to y = 1, and its
 * parameters are the radii there, of which the larger is 1. */
#include "scene/objects/class.h"

static void set_defaults(lr_object_def *def)
{
    def->cone.to = (lr_vec3){0, 1, 0};
    def->cone.radius = 1;
}

static double widest(const lr_object_def *def)
{
    return fmax(def->cone.radius, def->cone.radius2);
}

static bool check(const lr_object_def *def, lr_error *error)
{
    return lr_check_ends(def->cone.from, def->cone.to, error) &&
           lr_check_range("radius", def->cone.radius, 0, INFINITY, error) &&
           lr_check_range("radius2", def->cone.radius2, 0, INFINITY, error) &&
           lr_check_positive("radius or radius2", widest(def), error);
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    lr_vec3 axis = vec3_normalize(vec3_sub(def->cone.to, def->cone.from));
    lr_vec3 extent = lr_round_extent(to_world, axis);
    lr_bound_round(bounder, to_world, def->cone.from, def->cone.radius, extent);
    lr_bound_round(bounder, to_world, def->cone.to, def->cone.radius2, extent);
}

static lr_transform form(const lr_object_def *def)
{
    lr_vec3 axis = vec3_sub(def->cone.to, def->cone.from);
    return lr_round_form(axis, def->cone.from, widest(def), vec3_length(axis));
}

static void describe(lr_description *description, const lr_object_def *def)
{
    lr_describe_number(description, "radius", def->cone.radius, 1);
    lr_describe_number(description, "radius2", def->cone.radius2, 0);
}

static lr_unit_shape unit_shape(const lr_object_def *def)
{
    return (lr_unit_shape){.bounds = {{-1, 0, -1}, {1, 1, 1}},
                           .parameters = {(float)(def->cone.radius / widest(def)),
                                          (float)(def->cone.radius2 / widest(def))}};
}

const lr_object_class lr_cone_class = {
    .role = LR_ROLE_SHAPE,
    .set_defaults = set_defaults,
    .check = check,
    .bound = bound,
    .form = form,
    .describe = describe,
    .unit_shape = unit_shape,
};
