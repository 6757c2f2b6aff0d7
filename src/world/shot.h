/* A shot: copies of a scene and its camera at one or more moments of the shutter. */
#ifndef LR_WORLD_SHOT_H
#define LR_WORLD_SHOT_H

#include "scene/bulk.h"
#include "scene/camera.h"
#include "world/palette.h"

/* One object where a walk of the scene meets it; groups and instances come before their contents.
 * It has no padding or pointers, so its bytes can be hashed. */
typedef struct {
    uint32_t kind;
    uint32_t parent; /* LR_NO_INDEX at the top */
    uint32_t entry;  /* the place in the scene that it descends from */
    int32_t id;
    /* Indices of transforms, where 0 is the identity. The form makes the shape from a unit one:
     * the plane y = 0, a disk of radius 1 in it, a cylinder on that disk up to y = 1, the unit
     * square in z = 0, the unit cube, or a light at the origin that shines along y. */
    uint32_t transform, transform2, form;
    uint32_t material;
    uint32_t material_mask; /* all ones if a triangle's own material index is added */
    uint32_t bulk;
    union {
        struct {
            lr_vec3 center, center2;
            double radius;
        } sphere;
        struct {
            lr_vec3 strength;
            double angle;
        } light;
    };
} lr_item;

typedef struct {
    LR_ARRAY(lr_item) items;
    LR_ARRAY(lr_transform) transforms;
    LR_ARRAY(lr_bulk *) bulks;
    lr_view views[2]; /* as the shutter opens and as it shuts */
} lr_pose;

typedef struct {
    float bottom[3], top[3];
    uint32_t bitmap; /* LR_NO_INDEX: the gradient */
    float turns, strength;
    float ambient[3];
} lr_sky;

/* Only places move: all else comes from the first pose. */
struct lr_shot {
    lr_handle handle;
    lr_palette palette;
    lr_sky sky;
    lr_projection projection;
    int pose_count;
    lr_pose poses[LR_MAX_POSES];
    double capture_seconds;
    atomic_bool started; /* a job reads it, so it may no longer change */
};

/* `palette` is filled for the first pose, and is scratch for the others. */
bool lr_pose_capture(lr_pose *pose, lr_palette *palette, const lr_scene *scene, lr_error *error);
void lr_pose_free(lr_pose *pose);

lr_key lr_shot_contents(const lr_shot *shot);

#endif
