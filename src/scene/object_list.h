/* A scene's objects in order, with quick removal and search. A removed object leaves a hole in its
 * slot; once half are holes, the rest close up. */
#ifndef LR_SCENE_OBJECT_LIST_H
#define LR_SCENE_OBJECT_LIST_H

#include "base/index_map.h"
#include "base/memory.h"

/* Chains of the slots that have one key, in order. It covers the slots as far as `next` goes. */
typedef struct {
    lr_index_map chain_of_key;
    LR_ARRAY(struct lr_slot_chain) chains;
    LR_ARRAY(uint32_t) next;
} lr_slot_index;

/* Starts as {0}. It holds no references. */
typedef struct {
    LR_ARRAY(lr_object *) slots;
    size_t holes;
    uint32_t *hole_sums; /* a Fenwick tree over the first `summed` slots, once there are holes */
    size_t summed;
    lr_slot_index by_address, by_name;
    uint64_t renames; /* as lr_list_find_name was last told */
} lr_object_list;

static inline size_t lr_list_count(const lr_object_list *list)
{
    return list->slots.count - list->holes;
}

/* Between a place among the objects, which must exist, and a slot. */
size_t lr_list_slot(const lr_object_list *list, size_t index);
size_t lr_list_index(const lr_object_list *list, size_t slot);
/* May close up the slots. */
void lr_list_remove(lr_object_list *list, size_t slot);
/* Both give the first such slot, or SIZE_MAX. */
size_t lr_list_find_object(lr_object_list *list, const lr_object *object);
/* `renames` is any count that goes up whenever an object's name changes. */
size_t lr_list_find_name(lr_object_list *list, const char *name, uint64_t renames);
void lr_list_free(lr_object_list *list);

/* For searches. Changes go through the scene. */
lr_object_list *lr_scene_list(lr_scene *scene);

#endif
