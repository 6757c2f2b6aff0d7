#include "scene/shape.h"

#include "scene/check.h"
#include "scene/graph.h"

#include <string.h>

lr_object_def lr_object_defaults(lr_object_kind kind)
{
    static const lr_vec3 up = {0, 1, 0}, down = {0, -1, 0};
    lr_object_def def;
    memset(&def, 0, sizeof def); /* an initializer would reach only the union's first member */
    def.kind = kind;
    switch (kind) {
    case LR_SPHERE:
        def.sphere.radius = 1;
        break;
    case LR_PLANE:
        def.plane.normal = up;
        break;
    case LR_QUAD:
        def.quad.u = (lr_vec3){1, 0, 0};
        def.quad.v = up;
        break;
    case LR_BOX:
        def.box.max = vec3_splat(1);
        break;
    case LR_DISK:
        def.disk.normal = up;
        def.disk.radius = 1;
        break;
    case LR_CYLINDER:
        def.cylinder.to = up;
        def.cylinder.radius = 1;
        break;
    case LR_POINT_LIGHT:
    case LR_SPOT_LIGHT:
    case LR_SUN_LIGHT:
        def.light.direction = down;
        def.light.strength = vec3_splat(1);
        def.light.angle = kind == LR_SUN_LIGHT ? 0.53 : 45;
        break;
    default:
        break;
    }
    return def;
}

static bool check_quad(lr_vec3 corner, lr_vec3 u, lr_vec3 v, lr_error *error)
{
    if (!lr_check_point("corner", corner, error) || !lr_check_direction("u", u, error) ||
        !lr_check_direction("v", v, error))
        return false;
    double sine = vec3_length(vec3_cross(vec3_normalize(u), vec3_normalize(v)));
    return sine > 1e-9 ||
           lr_refuse(error, "u and v must not be parallel, got {%g, %g, %g} and {%g, %g, %g}", u.x,
                     u.y, u.z, v.x, v.y, v.z);
}

static bool check_box(lr_vec3 min, lr_vec3 max, lr_error *error)
{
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

static bool check_cylinder(lr_vec3 from, lr_vec3 to, double radius, lr_error *error)
{
    if (!lr_check_point("from", from, error) || !lr_check_point("to", to, error))
        return false;
    if (vec3_max_abs(vec3_sub(to, from)) < LR_MIN_MAGNITUDE)
        return lr_refuse(error, "from and to must differ, got {%g, %g, %g} for both", to.x, to.y,
                         to.z);
    return lr_check_positive("radius", radius, error);
}

static bool check_members(lr_object *const *members, size_t count, lr_error *error)
{
    if (!lr_check_placements(count < INT64_MAX ? (int64_t)count : INT64_MAX, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!members || !members[i])
            return lr_refuse(error, "member %zu is missing", i + 1);
    return true;
}

static bool check_light(const lr_object_def *def, lr_error *error)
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

static bool check_geometry(const lr_object_def *def, lr_error *error)
{
    switch (def->kind) {
    case LR_SPHERE:
        return lr_check_point("center", def->sphere.center, error) &&
               (!def->sphere.moves || lr_check_point("center2", def->sphere.center2, error)) &&
               lr_check_nonzero("radius", def->sphere.radius, error);
    case LR_SPHERES:
        return def->spheres || lr_refuse(error, "spheres is missing");
    case LR_PLANE:
        return lr_check_point("point", def->plane.point, error) &&
               lr_check_direction("normal", def->plane.normal, error);
    case LR_QUAD:
        return check_quad(def->quad.corner, def->quad.u, def->quad.v, error);
    case LR_BOX:
        return check_box(def->box.min, def->box.max, error);
    case LR_DISK:
        return lr_check_point("center", def->disk.center, error) &&
               lr_check_direction("normal", def->disk.normal, error) &&
               lr_check_positive("radius", def->disk.radius, error);
    case LR_CYLINDER:
        return check_cylinder(def->cylinder.from, def->cylinder.to, def->cylinder.radius, error);
    case LR_MESH:
        return def->mesh || lr_refuse(error, "mesh is missing");
    case LR_GROUP:
        return check_members(def->group.members, def->group.count, error);
    case LR_INSTANCE:
        return def->instance || lr_refuse(error, "shape is missing");
    case LR_POINT_LIGHT:
    case LR_SPOT_LIGHT:
    case LR_SUN_LIGHT:
        return check_light(def, error);
    }
    return lr_refuse(error, "unknown object kind %d", (int)def->kind);
}

bool lr_object_def_check(const lr_object_def *def, lr_error *error)
{
    if (def->id != 0 && !(def->id > 0 && def->id <= LR_MAX_ID))
        return lr_refuse(error, "id must be between 1 and %d, got %d", LR_MAX_ID, (int)def->id);
    return check_geometry(def, error) && lr_check_transform("transform", def->transform, error) &&
           lr_check_transform("transform2", def->transform2, error);
}
