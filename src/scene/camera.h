/* A camera with its defaults worked out. */
#ifndef LR_SCENE_CAMERA_H
#define LR_SCENE_CAMERA_H

#include "luaray.h"

typedef struct {
    lr_transform to_world; /* rigid: looks down -z, with x right and y up */
    double focus;          /* distance to the plane in focus */
    double half_height;    /* of the view, in that plane */
    double lens_radius;
} lr_view;

/* The camera must have passed lr_camera_check. `shut` asks for transform2, if it has one.
 * A panorama is equirectangular with -z in the middle and +x to its right; its depth is the
 * distance from the camera. */
lr_view lr_camera_view(const lr_camera *camera, bool shut);

#endif
