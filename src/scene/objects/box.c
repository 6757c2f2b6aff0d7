/* A box. Its unit shape is the unit cube. */
#include "scene/objects/class.h"

static void set_defaults(lr_object_def *def)
{
    def->box.max = vec3_splat(1);
}

static bool check(const lr_object_def *def, lr_error *error)
{
    lr_vec3 min = def->box.min, max = def->box.max;
    if (!lr_check_point("min", min, error) || !lr_check_point("max", max, error))
        return false;
    lr_vec3 size = vec3_sub(max, min);
    int extended =
        (size.x >= LR_MIN_MAGNITUDE) + (size.y >= LR_MIN_MAGNITUDE) + (size.z >= LR_MIN_MAGNITUDE);
    bool reversed = size.x < 0 || size.y < 0 || size.z < 0;
    if (!reversed && extended >= 2)
        return true;
    return lr_refuse(error, "%s, got {%g, %g, %g} and {%g, %g, %g}",
                     reversed ? "min must not be above max"
                              : "min and max must differ along at least two axes",
                     min.x, min.y, min.z, max.x, max.y, max.z);
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    lr_bound_box(bounder, lr_transform_bounds(to_world, (lr_bounds){def->box.min, def->box.max}));
}

static lr_transform form(const lr_object_def *def)
{
    lr_vec3 min = def->box.min, max = def->box.max;
    /* A flat box keeps a little thickness, so that its form has an inverse. */
    lr_vec3 size = vec3_sub(max, min);
    lr_transform sized = lr_scale(vec3_max(size, vec3_splat(1e-9 * vec3_max_abs(size))));
    lr_transform placed = lr_translate(min);
    return lr_compose(&placed, &sized);
}

const lr_object_class lr_box_class = {
    .role = LR_ROLE_SHAPE,
    .set_defaults = set_defaults,
    .check = check,
    .bound = bound,
    .form = form,
};
