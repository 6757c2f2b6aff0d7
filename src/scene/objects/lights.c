/* Point, spot, sun and area lights. */
#include "scene/objects/class.h"

static void set_defaults(lr_object_def *def)
{
    def->light.direction = (lr_vec3){0, -1, 0};
    def->light.strength = vec3_splat(1);
    def->light.angle = def->kind == LR_SUN_LIGHT ? 0.53 : 45;
    def->light.size[0] = def->light.size[1] = 1;
}

static lr_vec3 toward_lookat(const lr_object_def *def)
{
    return vec3_sub(def->light.lookat, def->light.position);
}

static bool check_lookat(const lr_object_def *def, lr_error *error)
{
    lr_vec3 at = def->light.lookat;
    return lr_check_point("lookat", at, error) &&
           (vec3_max_abs(toward_lookat(def)) >= LR_MIN_MAGNITUDE ||
            lr_refuse(error, "position and lookat must differ, but both are {%g, %g, %g}", at.x,
                      at.y, at.z));
}

static bool check_point(const lr_object_def *def, lr_error *error)
{
    return lr_check_point("position", def->light.position, error) &&
           lr_check_color("intensity", def->light.strength, INFINITY, error) &&
           lr_check_range("radius", def->light.radius, 0, INFINITY, error);
}

static bool check_spot(const lr_object_def *def, lr_error *error)
{
    return check_point(def, error) &&
           (def->light.has_lookat ? check_lookat(def, error)
                                  : lr_check_direction("direction", def->light.direction, error)) &&
           lr_check_positive("angle", def->light.angle, error) &&
           lr_check_range("angle", def->light.angle, 0, 360, error) &&
           lr_check_range("blend", def->light.blend, 0, 1, error);
}

static bool check_sun(const lr_object_def *def, lr_error *error)
{
    return lr_check_point("position", def->light.position, error) &&
           lr_check_color("irradiance", def->light.strength, INFINITY, error) &&
           lr_check_direction("direction", def->light.direction, error) &&
           lr_check_range("angle", def->light.angle, 0, 180, error);
}

static bool check_area(const lr_object_def *def, lr_error *error)
{
    return lr_check_point("position", def->light.position, error) && check_lookat(def, error) &&
           lr_check_color("radiance", def->light.strength, INFINITY, error) &&
           lr_check_positive("size", def->light.size[0], error) &&
           lr_check_positive("size", def->light.size[1], error);
}

static lr_transform point_form(const lr_object_def *def)
{
    return lr_translate(def->light.position);
}

static lr_transform aimed_form(const lr_object_def *def)
{
    bool looks = def->kind == LR_SPOT_LIGHT && def->light.has_lookat;
    return lr_round_form(looks ? toward_lookat(def) : def->light.direction, def->light.position, 1,
                         1);
}

/* That of a quad. Its width is level, and lies along x if the light faces straight up or down. */
static lr_transform area_form(const lr_object_def *def)
{
    lr_vec3 front = vec3_normalize(toward_lookat(def)), level = {front.z, 0, -front.x};
    level = vec3_max_abs(level) > 1e-9 ? vec3_normalize(level) : (lr_vec3){1, 0, 0};
    lr_vec3 u = vec3_scale(level, def->light.size[0]);
    lr_vec3 v = vec3_scale(vec3_cross(front, level), def->light.size[1]);
    return lr_transform_from_columns(
        u, v, vec3_scale(front, sqrt(def->light.size[0] * def->light.size[1])),
        vec3_sub(def->light.position, vec3_scale(vec3_add(u, v), 0.5)));
}

static void describe(lr_description *description, const lr_object_def *def)
{
    lr_describe_number(description, "blend", def->light.blend, 0);
    lr_describe_number(description, "radius", def->light.radius, 0);
}

#define LIGHT .role = LR_ROLE_LIGHT, .set_defaults = set_defaults, .describe = describe

const lr_object_class lr_point_light_class = {LIGHT, .check = check_point, .form = point_form};
const lr_object_class lr_spot_light_class = {LIGHT, .check = check_spot, .form = aimed_form};
const lr_object_class lr_sun_light_class = {LIGHT, .check = check_sun, .form = aimed_form};
const lr_object_class lr_area_light_class = {LIGHT, .check = check_area, .form = area_form};
