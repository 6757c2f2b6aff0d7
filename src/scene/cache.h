/* What renders leave on a scene or its geometry for later renders to use. A picture never depends
 * on what is found here. */
#ifndef LR_SCENE_CACHE_H
#define LR_SCENE_CACHE_H

#include "base/memory.h"

/* Holds a reference to a handle, or NULL. Any thread may use it. */
typedef _Atomic(void *) lr_cache_slot;

static inline void lr_cache_put(lr_cache_slot *slot, void *handle)
{
    lr_release(atomic_exchange(slot, lr_retain(handle)));
}

/* A new reference, or NULL. While one thread looks, another finds the slot empty. */
static inline void *lr_cache_get(lr_cache_slot *slot)
{
    void *handle = atomic_exchange(slot, NULL);
    if (handle)
        lr_cache_put(slot, handle);
    return handle;
}

/* The geometries that a scene's single shapes were merged into. Shots share it with the scene. */
typedef struct {
    lr_handle handle;
    lr_cache_slot spheres, triangles, boxes;
} lr_scene_cache;

/* Borrowed. */
lr_scene_cache *lr_scene_cache_of(const lr_scene *scene);

#endif
