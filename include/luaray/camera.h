/* Cameras. Part of luaray.h. */
#ifndef LUARAY_CAMERA_H
#define LUARAY_CAMERA_H

#include "base.h"

typedef enum { LR_PERSPECTIVE, LR_ORTHOGRAPHIC, LR_PANORAMA } lr_projection;

typedef struct {
    lr_projection projection;
    lr_vec3 lookfrom, lookat;
    lr_vec3 vup; /* zero: y, or -z when looking straight up or down */
    /* Camera to world, looking down -z with y up; used instead of the three above. */
    bool has_transform, has_transform2;
    lr_transform transform, transform2;
    double vfov, defocus_angle;
    double focus_dist;  /* 0: the distance to lookat, or 1 with a transform */
    double view_height; /* orthographic; 0: what vfov spans at focus_dist */
} lr_camera;

lr_camera lr_camera_defaults(void);
bool lr_camera_check(const lr_camera *camera, lr_error *error);
/* Keeps the direction, aims at the bounds and moves until they fit. aspect is width / height. */
bool lr_camera_frame(lr_camera *camera, const lr_bounds *bounds, double aspect, lr_error *error);
/* A three-quarter view of the whole scene. */
bool lr_camera_overview(const lr_scene *scene, double aspect, lr_camera *camera, lr_error *error);
/* Continuous pixel x and y, from the image's top left corner, and in z the depth. */
bool lr_camera_project(const lr_camera *camera, lr_vec3 point, int width, int height,
                       lr_vec3 *projected, lr_error *error);
/* OpenCV's convention: y down, z forward, pixel centres at whole numbers. Perspective only. */
bool lr_camera_matrices(const lr_camera *camera, int width, int height, double intrinsics[3][3],
                        lr_transform *world_to_camera, lr_error *error);

#endif
