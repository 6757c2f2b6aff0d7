/* An endless plane. Its unit shape is y = 0. */
#include "scene/objects/class.h"

static void set_defaults(lr_object_def *def)
{
    def->plane.normal = (lr_vec3){0, 1, 0};
}

static bool check(const lr_object_def *def, lr_error *error)
{
    return lr_check_point("point", def->plane.point, error) &&
           lr_check_direction("normal", def->plane.normal, error);
}

static lr_transform form(const lr_object_def *def)
{
    return lr_round_form(def->plane.normal, def->plane.point, 1, 1);
}

static lr_unit_shape unit_shape(const lr_object_def *def)
{
    (void)def;
    return (lr_unit_shape){.bounds = {{-1, 0, -1}, {1, 0, 1}}, .is_endless = true};
}

const lr_object_class lr_plane_class = {
    .role = LR_ROLE_SHAPE,
    .set_defaults = set_defaults,
    .check = check,
    .form = form,
    .unit_shape = unit_shape,
};
