/* A shot: copies of a scene and its camera at one or more moments of the shutter. */
#ifndef LR_WORLD_SHOT_H
#define LR_WORLD_SHOT_H

#include "base/pivot.h"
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
    lr_vec3 origin;          /* see layout.h */
    lr_bounding_ball *balls; /* by item, for those that turn; NULL if none does */
    bool is_for_queries;
    lr_scene_cache *cache; /* may be NULL */
    /* A shot with another camera borrows all else from its source, which keeps their one world. */
    lr_shot *source;
    lr_key key; /* of the scene and the camera */
    double capture_seconds;
    lr_cache_slot world;
    atomic_bool started; /* a job reads it, so it may no longer change */
};

/* Of the objects from place `first` on, with no key, camera or sky. */
lr_shot *lr_shot_for_queries(const lr_scene *scene, size_t first, lr_error *error);

#endif
