/* A scene and its camera at one moment, as one list of items. */
#ifndef LR_WORLD_POSE_H
#define LR_WORLD_POSE_H

#include "scene/camera.h"
#include "scene/objects/class.h"
#include "world/light_item.h"
#include "world/material_table.h"

/* One placement of an object. Groups and instances come before their contents. */
typedef struct {
    lr_object_kind kind;
    uint32_t parent; /* LR_NO_INDEX at the top */
    uint32_t entry;  /* the place in the scene that it descends from */
    int32_t id;
    /* Indices of transforms, where 0 is the identity. See lr_object_class for the form. */
    uint32_t transform, transform2, form;
    uint32_t material;
    uint32_t material_mask; /* all ones if a triangle's own material index is added */
    uint32_t bulk;
    bool hidden, shadowless;
    union {
        lr_unit_shape unit_shape;
        struct {
            lr_vec3 center, center2;
            double radius;
        } sphere;
        lr_light_item light;
    };
} lr_item;

typedef struct {
    LR_ARRAY(lr_item) items;
    LR_ARRAY(lr_transform) transforms;
    LR_ARRAY(lr_bulk *) bulks;
    lr_view views[2]; /* as the shutter opens and as it shuts */
} lr_pose;

/* `material_table` is filled for the first pose, and is scratch for the others. */
bool lr_pose_capture(lr_pose *pose, lr_material_table *material_table, const lr_scene *scene,
                     lr_error *error);
void lr_pose_free(lr_pose *pose);

#endif
