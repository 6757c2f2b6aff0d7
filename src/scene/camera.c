#include "scene/camera.h"

#include "base/transform.h"
#include "scene/check.h"

#include <string.h>

/* Two directions whose angle has a smaller sine count as parallel. */
#define PARALLEL 1e-9
/* Framing leaves this much more room than the bounds need. */
#define FRAME_MARGIN 1.05

lr_camera lr_camera_defaults(void)
{
    return (lr_camera){
        .lookat = {0, 0, -1}, .transform = lr_identity(), .transform2 = lr_identity(), .vfov = 90};
}

static bool are_parallel(lr_vec3 a, lr_vec3 b)
{
    return vec3_length(vec3_cross(vec3_normalize(a), vec3_normalize(b))) < PARALLEL;
}

static bool has_vup(const lr_camera *camera)
{
    return !vec3_equal(camera->vup, vec3_splat(0));
}

static bool check_aim(const lr_camera *camera, lr_error *error)
{
    lr_vec3 at = camera->lookat, up = camera->vup, back = vec3_sub(camera->lookfrom, at);
    if (!lr_check_point("lookfrom", camera->lookfrom, error) ||
        !lr_check_point("lookat", at, error))
        return false;
    if (vec3_max_abs(back) < LR_MIN_MAGNITUDE)
        return lr_refuse(error, "lookfrom and lookat must differ, got {%g, %g, %g} for both", at.x,
                         at.y, at.z);
    if (!has_vup(camera))
        return true;
    return lr_check_direction("vup", up, error) &&
           (!are_parallel(up, back) ||
            lr_refuse(error, "vup must not be parallel to the view direction, got {%g, %g, %g}",
                      up.x, up.y, up.z));
}

/* 0 asks for the default. */
static bool check_length(const char *name, double length, lr_error *error)
{
    return length == 0 || lr_check_positive(name, length, error);
}

bool lr_camera_check(const lr_camera *camera, lr_error *error)
{
    return lr_check_choice("projection", (int)camera->projection, LR_PANORAMA, error) &&
           (camera->has_transform ? lr_check_transform("transform", &camera->transform, error)
                                  : check_aim(camera, error)) &&
           (!camera->has_transform2 ||
            lr_check_transform("transform2", &camera->transform2, error)) &&
           lr_check_inside("vfov", camera->vfov, 0, 180, error) &&
           lr_check_nonzero("vfov", camera->vfov, error) &&
           (camera->defocus_angle == 0 ||
            lr_check_inside("defocus_angle", camera->defocus_angle, 0, 180, error)) &&
           check_length("focus_dist", camera->focus_dist, error) &&
           check_length("view_height", camera->view_height, error);
}

static lr_transform rigid_frame(lr_vec3 back, lr_vec3 up, lr_vec3 origin)
{
    lr_vec3 z = vec3_normalize(back), x = vec3_normalize(vec3_cross(up, z));
    return lr_transform_from_columns(x, vec3_cross(z, x), z, origin);
}

static lr_transform camera_to_world(const lr_camera *camera, bool shut)
{
    bool later = shut && camera->has_transform2;
    if (later || camera->has_transform) {
        const lr_transform *t = later ? &camera->transform2 : &camera->transform;
        return rigid_frame(lr_transform_column(t, 2), lr_transform_column(t, 1),
                           lr_transform_column(t, 3));
    }
    lr_vec3 back = vec3_sub(camera->lookfrom, camera->lookat), up = camera->vup;
    if (!has_vup(camera))
        up = are_parallel(back, (lr_vec3){0, 1, 0}) ? (lr_vec3){0, 0, -1} : (lr_vec3){0, 1, 0};
    return rigid_frame(back, up, camera->lookfrom);
}

static double half_tangent(double degrees)
{
    return tan(lr_radians(degrees) / 2);
}

lr_view lr_camera_view(const lr_camera *camera, bool shut)
{
    double focus = camera->focus_dist;
    if (focus == 0)
        focus = camera->has_transform ? 1 : vec3_length(vec3_sub(camera->lookfrom, camera->lookat));
    bool sized = camera->projection == LR_ORTHOGRAPHIC && camera->view_height > 0;
    return (lr_view){
        .to_world = camera_to_world(camera, shut),
        .focus = focus,
        .half_height = sized ? camera->view_height / 2 : focus * half_tangent(camera->vfov),
        .lens_radius = focus * half_tangent(camera->defocus_angle),
    };
}

/* A world-space vector along the camera's axes. */
static lr_vec3 in_view(const lr_transform *to_world, lr_vec3 vector)
{
    return (lr_vec3){vec3_dot(vector, lr_transform_column(to_world, 0)),
                     vec3_dot(vector, lr_transform_column(to_world, 1)),
                     vec3_dot(vector, lr_transform_column(to_world, 2))};
}

/* How far from the centre of the bounds the camera must be. Sets an orthographic view's height. */
static double fit_view(lr_camera *camera, const lr_transform *to_world, const lr_bounds *bounds,
                       double aspect)
{
    lr_vec3 half = vec3_scale(vec3_sub(bounds->max, bounds->min), 0.5);
    double radius = vec3_length(half) > 0 ? vec3_length(half) : 1;
    double distance = 0, half_height = 0;
    for (int i = 0; i < 8; i++) {
        lr_vec3 signs = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        lr_vec3 corner = in_view(to_world, vec3_mul(half, signs));
        /* The floor keeps the camera clear of something seen end on. */
        double needed = fmax(FRAME_MARGIN * fmax(fabs(corner.x) / aspect, fabs(corner.y)),
                             (FRAME_MARGIN - 1) * radius / 100);
        half_height = fmax(half_height, needed);
        distance = fmax(distance, corner.z + needed / half_tangent(camera->vfov));
    }
    if (camera->projection != LR_ORTHOGRAPHIC)
        return distance;
    camera->view_height = 2 * half_height;
    return 2 * radius;
}

static void shift(lr_transform *transform, lr_vec3 offset)
{
    lr_transform move = lr_translate(offset);
    *transform = lr_compose(&move, transform);
}

bool lr_camera_frame(lr_camera *camera, const lr_bounds *bounds, double aspect, lr_error *error)
{
    if (!lr_camera_check(camera, error) || !lr_check_positive("aspect", aspect, error))
        return false;
    if (bounds_is_empty(*bounds))
        return lr_refuse(error, "nothing to frame: planes, lights and backdrops have no bounds");
    if (!lr_check_point("bounds", bounds->min, error) ||
        !lr_check_point("bounds", bounds->max, error))
        return false;
    lr_camera framed = *camera;
    lr_transform to_world = camera_to_world(camera, false);
    double distance = fit_view(&framed, &to_world, bounds, aspect);
    lr_vec3 center = bounds_center(*bounds);
    lr_vec3 position = vec3_add(center, vec3_scale(lr_transform_column(&to_world, 2), distance));
    lr_vec3 offset = vec3_sub(position, lr_transform_column(&to_world, 3));
    if (camera->has_transform) {
        shift(&framed.transform, offset);
    } else {
        framed.lookfrom = position;
        framed.lookat = center;
    }
    if (camera->has_transform2)
        shift(&framed.transform2, offset);
    /* A focus that does not follow lookat by itself would leave the subject blurred. */
    if (camera->defocus_angle > 0 && (camera->has_transform || camera->focus_dist > 0))
        framed.focus_dist = distance;
    if (!lr_camera_check(&framed, error))
        return lr_fail_within(error, "cannot frame these bounds: ");
    *camera = framed;
    return true;
}

bool lr_camera_overview(const lr_scene *scene, double aspect, lr_camera *camera, lr_error *error)
{
    lr_bounds bounds;
    if (!lr_scene_bounds(scene, &bounds, error))
        return false;
    if (bounds_is_empty(bounds))
        bounds = bounds_around(vec3_splat(0), vec3_splat(1));
    lr_camera overview = lr_camera_defaults();
    overview.lookfrom = (lr_vec3){3, 2, 5};
    overview.lookat = vec3_splat(0);
    overview.vfov = 30;
    if (!lr_camera_frame(&overview, &bounds, aspect, error))
        return false;
    *camera = overview;
    return true;
}

static bool check_picture(const lr_camera *camera, int width, int height, lr_error *error)
{
    return lr_camera_check(camera, error) &&
           lr_check_range("width", width, 1, LR_MAX_IMAGE_SIDE, error) &&
           lr_check_range("height", height, 1, LR_MAX_IMAGE_SIDE, error);
}

bool lr_camera_project(const lr_camera *camera, lr_vec3 point, int width, int height,
                       lr_vec3 *projected, lr_error *error)
{
    if (!check_picture(camera, width, height, error) || !lr_check_point("point", point, error))
        return false;
    lr_view view = lr_camera_view(camera, false);
    lr_vec3 p = in_view(&view.to_world, vec3_sub(point, lr_transform_column(&view.to_world, 3)));
    if (camera->projection == LR_PANORAMA) {
        *projected = (lr_vec3){width * (0.5 + atan2(p.x, -p.z) / (2 * LR_PI)),
                               height * atan2(hypot(p.x, p.z), p.y) / LR_PI, vec3_length(p)};
        return true;
    }
    double pixels_per_unit = height / (2 * view.half_height);
    if (camera->projection == LR_PERSPECTIVE)
        pixels_per_unit *= view.focus / -p.z;
    lr_vec3 pixel = {width / 2.0 + p.x * pixels_per_unit, height / 2.0 - p.y * pixels_per_unit,
                     -p.z};
    if (!vec3_is_finite(pixel))
        return lr_refuse(error, "point must not be at depth 0, got {%g, %g, %g}", point.x, point.y,
                         point.z);
    *projected = pixel;
    return true;
}

bool lr_camera_matrices(const lr_camera *camera, int width, int height, double intrinsics[3][3],
                        lr_transform *world_to_camera, lr_error *error)
{
    if (!check_picture(camera, width, height, error))
        return false;
    if (camera->projection != LR_PERSPECTIVE)
        return lr_refuse(error, "projection must be \"perspective\", got \"%s\"",
                         camera->projection == LR_PANORAMA ? "panorama" : "orthographic");
    double focal = height / (2 * half_tangent(camera->vfov));
    const double matrix[3][3] = {
        {focal, 0, (width - 1) / 2.0}, {0, focal, (height - 1) / 2.0}, {0, 0, 1}};
    memcpy(intrinsics, matrix, sizeof matrix);
    lr_transform to_world = camera_to_world(camera, false), flip = lr_scale((lr_vec3){1, -1, -1});
    to_world = lr_compose(&to_world, &flip);
    return lr_invert(&to_world, world_to_camera);
}
