/* One sphere. It has no form: the world keeps its centre and radius. */
#include "scene/objects/class.h"

static void set_defaults(lr_object_def *def)
{
    def->sphere.radius = 1;
}

static bool check(const lr_object_def *def, lr_error *error)
{
    return lr_check_point("center", def->sphere.center, error) &&
           (!def->sphere.moves || lr_check_point("center2", def->sphere.center2, error)) &&
           lr_check_nonzero("radius", def->sphere.radius, error);
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    lr_vec3 extent = lr_round_extent(to_world, vec3_splat(0));
    lr_bound_round(bounder, to_world, def->sphere.center, def->sphere.radius, extent);
    if (def->sphere.moves)
        lr_bound_round(bounder, to_world, def->sphere.center2, def->sphere.radius, extent);
}

const lr_object_class lr_sphere_class = {
    .role = LR_ROLE_SHAPE,
    .set_defaults = set_defaults,
    .check = check,
    .bound = bound,
};
