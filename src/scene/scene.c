#include "base/memory.h"
#include "scene/background.h"
#include "scene/cache.h"
#include "scene/check.h"
#include "scene/graph.h"
#include "scene/nesting.h"
#include "scene/object_list.h"

struct lr_scene {
    lr_handle handle;
    lr_scene_def def;
    lr_object_list objects;
    size_t added_placements; /* a guess, which says when the scene is worth measuring */
    lr_scene_cache *cache;
};

lr_scene_def lr_scene_defaults(void)
{
    return (lr_scene_def){
        .background = lr_background_defaults(LR_BACKGROUND_GRADIENT),
        .ambient = vec3_splat(0.1),
    };
}

static void clear_cache(void *self)
{
    lr_scene_cache *cache = self;
    lr_cache_put(&cache->spheres, NULL);
    lr_cache_put(&cache->triangles, NULL);
    lr_cache_put(&cache->boxes, NULL);
}

static void destroy_scene(void *self)
{
    lr_scene_clear(self);
    lr_release(lr_background_handle(&((lr_scene *)self)->def.background));
    lr_release(((lr_scene *)self)->cache);
}

bool lr_scene_update(lr_scene *scene, const lr_scene_def *def, lr_error *error)
{
    if (!lr_background_check(&def->background, error) ||
        !lr_check_color("ambient", def->ambient, INFINITY, error))
        return false;
    lr_retain(lr_background_handle(&def->background));
    lr_release(lr_background_handle(&scene->def.background));
    scene->def = *def;
    return true;
}

lr_scene *lr_scene_create(const lr_scene_def *def, lr_error *error)
{
    lr_scene_def defaults = lr_scene_defaults();
    lr_scene *scene = lr_handle_create(sizeof *scene, destroy_scene, error);
    if (!scene)
        return NULL;
    scene->cache = lr_handle_create(sizeof *scene->cache, clear_cache, error);
    if (!scene->cache || !lr_scene_update(scene, def ? def : &defaults, error)) {
        lr_release(scene);
        return NULL;
    }
    return scene;
}

const lr_scene_def *lr_scene_definition(const lr_scene *scene)
{
    return &scene->def;
}

lr_scene_cache *lr_scene_cache_of(const lr_scene *scene)
{
    return scene->cache;
}

static size_t count_placements(const lr_scene *scene)
{
    size_t placements = 0;
    for (size_t i = 0; i < scene->objects.slots.count; i++)
        if (scene->objects.slots.items[i])
            placements += lr_object_placements(scene->objects.slots.items[i]);
    return placements;
}

bool lr_scene_measure(const lr_scene *scene, size_t *placements, lr_error *error)
{
    *placements = count_placements(scene);
    return lr_check_placements((int64_t)*placements, error);
}

bool lr_scene_add(lr_scene *scene, lr_object *object, lr_error *error)
{
    if (!object)
        return lr_refuse(error, "the object is missing");
    size_t added = lr_object_placements(object), total = scene->added_placements + added;
    if (total > LR_MAX_PLACEMENTS)
        total = count_placements(scene) + added;
    if (!lr_check_placements((int64_t)total, error) ||
        !lr_check_items(lr_scene_count(scene) + 1, error) ||
        !lr_array_push(&scene->objects.slots, object, error))
        return false;
    lr_retain(object);
    scene->added_placements = total;
    return true;
}

void lr_scene_remove(lr_scene *scene, size_t index)
{
    if (index >= lr_scene_count(scene))
        return;
    size_t slot = lr_list_slot(&scene->objects, index);
    lr_release(scene->objects.slots.items[slot]);
    lr_list_remove(&scene->objects, slot);
}

void lr_scene_clear(lr_scene *scene)
{
    for (size_t i = 0; i < scene->objects.slots.count; i++)
        lr_release(scene->objects.slots.items[i]);
    lr_list_free(&scene->objects);
    scene->added_placements = 0;
}

size_t lr_scene_count(const lr_scene *scene)
{
    return lr_list_count(&scene->objects);
}

lr_object *lr_scene_object(const lr_scene *scene, size_t index)
{
    return index < lr_scene_count(scene)
               ? scene->objects.slots.items[lr_list_slot(&scene->objects, index)]
               : NULL;
}

lr_object_list *lr_scene_list(lr_scene *scene)
{
    return &scene->objects;
}

void lr_prefetch_entries(const lr_scene *scene, size_t entry, const lr_index_map *materials)
{
    enum { OBJECTS_AHEAD = 16, MATERIALS_AHEAD = 8 };
    if (entry + OBJECTS_AHEAD >= lr_scene_count(scene))
        return;
    const char *def =
        (const char *)lr_object_definition(lr_scene_object(scene, entry + OBJECTS_AHEAD));
    for (size_t i = 0; i < sizeof(lr_object_def); i += 64)
        __builtin_prefetch(def + i);
    const lr_material *material =
        lr_object_definition(lr_scene_object(scene, entry + MATERIALS_AHEAD))->material;
    __builtin_prefetch(material);
    lr_index_map_prefetch(materials, (uintptr_t)material);
}
