/* A light object, as a pose holds it. */
#ifndef LR_WORLD_LIGHT_ITEM_H
#define LR_WORLD_LIGHT_ITEM_H

#include "world/material_table.h"

/* As in lr_object_def. A point light has an angle of 360. */
typedef struct {
    lr_vec3 strength;
    double angle, blend, radius;
} lr_light_item;

/* An area light is placed as a quad, and also gets a `material`: one that glows from its front, is
 * hidden, and casts no shadow. */
bool lr_capture_light(const lr_object_def *def, lr_material_table *table, lr_light_item *light,
                      uint32_t *material, lr_error *error);

#endif
