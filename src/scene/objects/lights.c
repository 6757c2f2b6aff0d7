/* Point, spot and sun lights. */
#include "scene/objects/class.h"

static void set_defaults(lr_object_def *def)
{
    def->light.direction = (lr_vec3){0, -1, 0};
    def->light.strength = vec3_splat(1);
    def->light.angle = def->kind == LR_SUN_LIGHT ? 0.53 : 45;
}

static bool check(const lr_object_def *def, lr_error *error)
{
    bool sun = def->kind == LR_SUN_LIGHT;
    if (!lr_check_point("position", def->light.position, error) ||
        !lr_check_color(sun ? "irradiance" : "intensity", def->light.strength, INFINITY, error))
        return false;
    if (def->kind == LR_POINT_LIGHT)
        return true;
    return lr_check_direction("direction", def->light.direction, error) &&
           (sun || lr_check_positive("angle", def->light.angle, error)) &&
           lr_check_range("angle", def->light.angle, 0, sun ? 180 : 360, error);
}

static lr_transform form(const lr_object_def *def)
{
    if (def->kind == LR_POINT_LIGHT)
        return lr_translate(def->light.position);
    return lr_round_form(def->light.direction, def->light.position, 1, 1);
}

static void describe(lr_description *description, const lr_object_def *def)
{
    lr_describe_number(description, "blend", def->light.blend, 0);
}

const lr_object_class lr_point_light_class = {.role = LR_ROLE_LIGHT,
                                              .set_defaults = set_defaults,
                                              .check = check,
                                              .form = form,
                                              .describe = describe};
const lr_object_class lr_spot_light_class = {.role = LR_ROLE_LIGHT,
                                             .set_defaults = set_defaults,
                                             .check = check,
                                             .form = form,
                                             .describe = describe};
const lr_object_class lr_sun_light_class = {.role = LR_ROLE_LIGHT,
                                            .set_defaults = set_defaults,
                                            .check = check,
                                            .form = form,
                                            .describe = describe};
