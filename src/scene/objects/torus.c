/* A torus. Its unit shape is a tube round the circle of radius 1 in y = 0, and its parameter is the
 * tube's radius. */
#include "scene/objects/class.h"

/* A thinner tube would be only a few floats' steps across. */
static const double THINNEST = 1e-5;

static void set_defaults(lr_object_def *def)
{
    def->torus.normal = (lr_vec3){0, 1, 0};
    def->torus.radius = 1;
    def->torus.thickness = 0.25;
}

static bool check(const lr_object_def *def, lr_error *error)
{
    double radius = def->torus.radius, thickness = def->torus.thickness;
    if (!lr_check_point("center", def->torus.center, error) ||
        !lr_check_direction("normal", def->torus.normal, error) ||
        !lr_check_positive("radius", radius, error) ||
        !lr_check_positive("thickness", thickness, error))
        return false;
    return (thickness >= THINNEST * radius && thickness <= radius) ||
           lr_refuse(error,
                     "thickness, the tube's radius, must be from %g to the radius, %g, got %g",
                     THINNEST * radius, radius, thickness);
}

static void bound(lr_bounder *bounder, const lr_object_def *def, const lr_transform *to_world)
{
    lr_vec3 circle = lr_round_extent(to_world, vec3_normalize(def->torus.normal));
    lr_vec3 ball = lr_round_extent(to_world, vec3_splat(0));
    lr_bound_round(
        bounder, to_world, def->torus.center, 1,
        vec3_add(vec3_scale(circle, def->torus.radius), vec3_scale(ball, def->torus.thickness)));
}

static lr_transform form(const lr_object_def *def)
{
    return lr_round_form(def->torus.normal, def->torus.center, def->torus.radius,
                         def->torus.radius);
}

static void describe(lr_description *description, const lr_object_def *def)
{
    lr_describe_number(description, "thickness", def->torus.thickness, 0);
}

static lr_unit_shape unit_shape(const lr_object_def *def)
{
    float tube = (float)(def->torus.thickness / def->torus.radius);
    return (lr_unit_shape){
        .bounds = bounds_around(vec3_splat(0), (lr_vec3){1.0 + tube, tube, 1.0 + tube}),
        .parameters = {tube}};
}

const lr_object_class lr_torus_class = {
    .role = LR_ROLE_SHAPE,
    .set_defaults = set_defaults,
    .check = check,
    .bound = bound,
    .form = form,
    .describe = describe,
    .unit_shape = unit_shape,
};
