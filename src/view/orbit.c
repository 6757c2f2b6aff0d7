#include "view/orbit.h"

#include "base/transform.h"
#include "scene/camera.h"

static const double DEGREES_PER_HEIGHT = 120, DEGREES_FROM_POLE = 0.5;

enum { RIGHT, UP, BACK, EYE };

static lr_vec3 axis(const lr_camera *camera, int column)
{
    lr_view view = lr_camera_view(camera, false);
    return lr_transform_column(&view.to_world, column);
}

static double depth_of(const lr_camera *camera, lr_vec3 point)
{
    return vec3_dot(vec3_sub(axis(camera, EYE), point), axis(camera, BACK));
}

/* By default an orthographic view's height follows the focus, which is about to change. */
static void fix_view_height(lr_camera *camera)
{
    if (camera->projection == LR_ORTHOGRAPHIC)
        camera->view_height = 2 * lr_camera_view(camera, false).half_height;
}

lr_camera lr_orbit_camera(const lr_camera *camera, const lr_bounds *bounds)
{
    lr_camera aimed = *camera;
    aimed.has_transform2 = false;
    if (!camera->has_transform)
        return aimed;
    double focus = lr_camera_view(camera, false).focus, distance = focus;
    if (!bounds_is_empty(*bounds)) /* the second term serves a camera inside a room */
        distance = fmax(depth_of(camera, bounds_center(*bounds)),
                        vec3_length(vec3_sub(bounds->max, bounds->min)) / 8);
    fix_view_height(&aimed);
    aimed.has_transform = false;
    aimed.focus_dist = camera->defocus_angle > 0 ? focus : camera->focus_dist;
    aimed.lookfrom = axis(camera, EYE);
    aimed.lookat = vec3_sub(aimed.lookfrom, vec3_scale(axis(camera, BACK), distance));
    bool level = fabs(axis(camera, RIGHT).y) < 1e-5 && axis(camera, UP).y > 1e-5;
    aimed.vup = level ? vec3_splat(0) : axis(camera, UP);
    return aimed;
}

void lr_orbit_turn(lr_camera *camera, double dx, double dy)
{
    lr_vec3 up = vec3_max_abs(camera->vup) > 0 ? vec3_normalize(camera->vup) : (lr_vec3){0, 1, 0};
    double polar = acos(fmax(-1, fmin(1, vec3_dot(axis(camera, BACK), up)))) / lr_radians(1);
    double wanted =
        fmax(DEGREES_FROM_POLE, fmin(180 - DEGREES_FROM_POLE, polar + dy * DEGREES_PER_HEIGHT));
    lr_transform tilt = lr_rotate(axis(camera, RIGHT), wanted - polar);
    lr_transform spin = lr_rotate(up, -dx * DEGREES_PER_HEIGHT);
    lr_vec3 arm = vec3_sub(camera->lookfrom, camera->lookat);
    arm = lr_transform_point(&spin, lr_transform_point(&tilt, arm));
    camera->lookfrom = vec3_add(camera->lookat, arm);
}

void lr_orbit_pan(lr_camera *camera, double dx, double dy)
{
    lr_view view = lr_camera_view(camera, false);
    double height = 2 * view.half_height;
    if (camera->projection != LR_ORTHOGRAPHIC)
        height *= depth_of(camera, camera->lookat) / view.focus;
    lr_vec3 shift = vec3_add(vec3_scale(axis(camera, RIGHT), -dx * height),
                             vec3_scale(axis(camera, UP), -dy * height));
    camera->lookfrom = vec3_add(camera->lookfrom, shift);
    camera->lookat = vec3_add(camera->lookat, shift);
}

void lr_orbit_zoom(lr_camera *camera, double factor)
{
    if (camera->projection == LR_ORTHOGRAPHIC) {
        fix_view_height(camera);
        camera->view_height *= factor;
        return;
    }
    /* The same plane stays in focus, until the camera has passed it. */
    if (camera->focus_dist > 0)
        camera->focus_dist =
            fmax(0, camera->focus_dist + (factor - 1) * depth_of(camera, camera->lookat));
    camera->lookfrom = vec3_lerp(camera->lookat, camera->lookfrom, factor);
}

void lr_orbit_aim(lr_camera *camera, lr_vec3 point)
{
    fix_view_height(camera);
    camera->lookat = point;
    camera->focus_dist = 0;
}

void lr_orbit_focus(lr_camera *camera, lr_vec3 point)
{
    fix_view_height(camera);
    camera->focus_dist = camera->projection == LR_PANORAMA
                             ? vec3_length(vec3_sub(point, axis(camera, EYE)))
                             : depth_of(camera, point);
}

void lr_orbit_ray(const lr_camera *camera, double x, double y, double aspect, lr_vec3 *origin,
                  lr_vec3 *direction)
{
    lr_view view = lr_camera_view(camera, false);
    lr_vec3 in_plane = {2 * x * view.half_height, 2 * y * view.half_height, 0};
    lr_vec3 from = vec3_splat(0), along = {in_plane.x, in_plane.y, -view.focus};
    if (camera->projection == LR_ORTHOGRAPHIC) {
        from = in_plane;
        along = (lr_vec3){0, 0, -1};
    } else if (camera->projection == LR_PANORAMA) {
        double longitude = 2 * LR_PI * x / aspect, latitude = LR_PI * y;
        along = (lr_vec3){cos(latitude) * sin(longitude), sin(latitude),
                          -cos(latitude) * cos(longitude)};
    }
    *origin = lr_transform_point(&view.to_world, from);
    *direction = lr_transform_vector(&view.to_world, along);
}
