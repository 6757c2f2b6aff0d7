/* The state that the steps of building a world share. */
#ifndef LR_WORLD_BUILDER_H
#define LR_WORLD_BUILDER_H

#include "world/motion.h"
#include "world/world.h"

typedef struct {
    lr_world *world;
    const lr_shot *shot;
    int width;
    lr_effort effort;
    lr_error *error;
    lr_index_map shared; /* geometries that may have several instances */
} lr_builder;

typedef LR_ARRAY(float) lr_floats;

static inline const lr_item *lr_builder_item(const lr_builder *self, uint32_t item)
{
    return &self->shot->poses[0].items.items[item];
}

#endif
