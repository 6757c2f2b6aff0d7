/* A shot: copies of a scene and its camera at one or more moments of the shutter. */
#ifndef LR_WORLD_SHOT_H
#define LR_WORLD_SHOT_H

#include "world/background.h"
#include "world/pose.h"

/* Only places move: all else comes from the first pose. */
struct lr_shot {
    lr_handle handle;
    lr_material_table material_table;
    lr_sky sky;
    lr_projection projection;
    int pose_count;
    lr_pose poses[LR_MAX_POSES];
    lr_key key; /* of the scene and the camera */
    double capture_seconds;
    atomic_bool started; /* a job reads it, so it may no longer change */
};

/* A shot with no key, for ray queries. */
lr_shot *lr_shot_capture(const lr_scene *scene, const lr_camera *camera, lr_error *error);

#endif
