/* A triangle mesh. */
#include "scene/objects/class.h"

static bool check(const lr_object_def *def, lr_error *error)
{
    return def->mesh || lr_refuse(error, "mesh is missing");
}

/* Its vertices and its own bounds are measured from its origin. */
static lr_transform form(const lr_object_def *def)
{
    return lr_translate(def->mesh->def.origin);
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    lr_transform offset = form(def), placed = lr_compose(to_world, &offset);
    if (!lr_bound_by_box(bounder, &def->mesh->bulk, &placed, 3 * def->mesh->def.triangle_count))
        lr_bound_box(bounder, lr_mesh_def_bounds(&def->mesh->def, to_world));
}

static lr_bulk *bulk(const lr_object_def *def)
{
    return (lr_bulk *)def->mesh;
}

const lr_object_class lr_mesh_class = {
    .role = LR_ROLE_SHAPE,
    .check = check,
    .bound = bound,
    .form = form,
    .bulk = bulk,
};
