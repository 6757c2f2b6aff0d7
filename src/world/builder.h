/* The state that the steps of building a world share. */
#ifndef LR_WORLD_BUILDER_H
#define LR_WORLD_BUILDER_H

#include "base/error.h"
#include "base/interrupt.h"
#include "world/motion.h"
#include "world/world.h"

typedef struct {
    lr_world *world;
    const lr_shot *shot;
    int width;
    lr_effort effort;
    lr_error *error;
    lr_index_map shared;   /* geometries that may have several instances */
    uint32_t scope;        /* the shared group whose items are being placed, or 0 */
    bool *is_placed;       /* by item: whether it went into a merged geometry, or is a giant */
    lr_scene_cache *cache; /* may be NULL */
} lr_builder;

typedef LR_ARRAY(float) lr_floats;

static inline const lr_item *lr_builder_item(const lr_builder *self, uint32_t item)
{
    return &self->shot->poses[0].items.items[item];
}

static inline lr_bulk *lr_builder_bulk(const lr_builder *self, const lr_item *item)
{
    return self->shot->poses[0].bulks.items[item->bulk];
}

/* The item after this one in the builder's scope, or LR_NO_INDEX. */
static inline uint32_t lr_next_item(const lr_builder *self, uint32_t item)
{
    const lr_pose *pose = self->shot->poses;
    uint32_t group = pose->items.items[item++].group;
    if (group && pose->groups.items[group - 1].first == item)
        item = pose->groups.items[group - 1].end;
    size_t end = self->scope ? pose->groups.items[self->scope - 1].end : pose->items.count;
    return item < end ? item : LR_NO_INDEX;
}

static inline uint32_t lr_first_item(const lr_builder *self)
{
    const lr_pose *pose = self->shot->poses;
    if (self->scope) /* such a group is never empty */
        return pose->groups.items[self->scope - 1].first;
    return pose->items.count ? 0 : LR_NO_INDEX;
}

/* False, with the error set, once the build should be given up. */
static inline bool lr_builder_goes_on(const lr_builder *self)
{
    return lr_cancelled(self->effort.cancel) ? lr_fail_cancelled(self->error)
                                             : lr_keep_going(self->error);
}

/* Zeroed memory that is freed with the world. */
static inline void *lr_builder_alloc(lr_builder *self, size_t count, size_t size)
{
    lr_world *world = self->world;
    if (!lr_array_reserve(&world->memory, 1, self->error))
        return NULL;
    return world->memory.items[world->memory.count++] = lr_alloc(count, size, self->error);
}

#endif
