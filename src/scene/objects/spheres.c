/* A set of spheres. */
#include "scene/objects/class.h"

static bool check(const lr_object_def *def, lr_error *error)
{
    return def->spheres || lr_refuse(error, "spheres is missing");
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    const lr_spheres_def *set = &def->spheres->def;
    if (lr_bound_by_box(bounder, &def->spheres->bulk, to_world, set->count))
        return;
    lr_vec3 extent = lr_round_extent(to_world, vec3_splat(0));
    for (size_t i = 0; i < set->count; i++) {
        const float *row = set->centers + i * set->center_stride;
        lr_bound_round(bounder, to_world, vec3_from_floats(row), row[3], extent);
        if (set->centers2)
            lr_bound_round(bounder, to_world, vec3_from_floats(set->centers2 + 3 * i), row[3],
                           extent);
    }
}

static lr_bulk *bulk(const lr_object_def *def)
{
    return (lr_bulk *)def->spheres;
}

const lr_object_class lr_spheres_class = {
    .role = LR_ROLE_SHAPE,
    .check = check,
    .bound = bound,
    .bulk = bulk,
};
