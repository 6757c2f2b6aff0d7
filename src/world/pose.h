/* A scene and its camera at one moment, as one list of items. */
#ifndef LR_WORLD_POSE_H
#define LR_WORLD_POSE_H

#include "scene/camera.h"
#include "scene/objects/class.h"
#include "world/light_item.h"
#include "world/material_table.h"
#include "world/sharing.h"

/* One placement of an object. Groups and instances come before their contents. */
typedef struct {
    lr_object_kind kind : 8; /* packed, since there may be millions */
    bool hidden : 1, shadowless : 1, id_binds : 1;
    uint32_t parent; /* LR_NO_INDEX at the top of the scene, or of a shared group */
    uint32_t entry;  /* the place in the scene that it descends from */
    int32_t id;      /* in a shared group, 0 if it takes that of what places the group */
    /* Indices of transforms, where 0 is the identity. See lr_object_class for the form. */
    uint32_t transform, transform2, form;
    uint32_t material, material_count;
    uint32_t material_mask; /* all ones if a triangle's own material index is added */
    uint32_t bulk;
    /* Shared groups, counted from 1, or 0: the one that it is in, and the one that it places. */
    uint32_t scope, group;
    union {
        uint32_t unit_shape; /* in the pose's list */
        struct {
            lr_vec3 center, center2;
            double radius;
        } sphere;
        struct {
            lr_vec3 corner, size; /* in place of a form, which takes twice the memory */
        } box;
        lr_light_item light;
    };
} lr_item;

/* Its items follow the first item that places it. */
typedef struct {
    uint32_t first, end;
    uint32_t level;   /* 1 more than any shared group inside it */
    lr_bounds bounds; /* only if anything in the shot turns */
} lr_shared_group;

typedef struct {
    LR_ARRAY(lr_item) items;
    LR_ARRAY(lr_shared_group) groups;
    LR_ARRAY(lr_unit_shape) unit_shapes;
    LR_ARRAY(lr_transform) transforms;
    LR_ARRAY(lr_bulk *) bulks;
    lr_view views[2]; /* as the shutter opens and as it shuts */
} lr_pose;

/* Of the scene's objects from place `first` on. `material_table` is filled for the first pose, and
 * is scratch for the others. */
bool lr_pose_capture(lr_pose *pose, lr_material_table *material_table, const lr_scene *scene,
                     size_t first, lr_error *error);
void lr_pose_free(lr_pose *pose);

/* The unit shape to the item's own space, as the shutter opens or as it shuts. */
static inline lr_transform lr_item_form(const lr_pose *pose, const lr_item *item, bool shut)
{
    if (item->kind != LR_SPHERE && item->kind != LR_BOX)
        return pose->transforms.items[item->form];
    bool is_box = item->kind == LR_BOX;
    lr_vec3 size = is_box ? item->box.size : vec3_splat(fabs(item->sphere.radius));
    lr_vec3 at = is_box ? item->box.corner : shut ? item->sphere.center2 : item->sphere.center;
    return (lr_transform){{{size.x, 0, 0, at.x}, {0, size.y, 0, at.y}, {0, 0, size.z, at.z}}};
}

#endif
