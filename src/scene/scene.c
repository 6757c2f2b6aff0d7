#include "base/memory.h"
#include "scene/background.h"
#include "scene/check.h"
#include "scene/graph.h"
#include "scene/nesting.h"

#include <string.h>

struct lr_scene {
    lr_handle handle;
    lr_scene_def def;
    LR_ARRAY(lr_object *) objects;
    size_t added_placements; /* a guess, which says when the scene is worth measuring */
};

lr_scene_def lr_scene_defaults(void)
{
    return (lr_scene_def){
        .background = lr_background_defaults(LR_BACKGROUND_GRADIENT),
        .ambient = vec3_splat(0.1),
    };
}

static void destroy_scene(void *self)
{
    lr_scene_clear(self);
    lr_release(lr_background_handle(&((lr_scene *)self)->def.background));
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
    if (scene && !lr_scene_update(scene, def ? def : &defaults, error)) {
        lr_release(scene);
        return NULL;
    }
    return scene;
}

const lr_scene_def *lr_scene_definition(const lr_scene *scene)
{
    return &scene->def;
}

static size_t count_placements(const lr_scene *scene)
{
    size_t placements = 0;
    for (size_t i = 0; i < scene->objects.count; i++)
        placements += lr_object_placements(scene->objects.items[i]);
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
        !lr_array_push(&scene->objects, object, error))
        return false;
    lr_retain(object);
    scene->added_placements = total;
    return true;
}

void lr_scene_remove(lr_scene *scene, size_t index)
{
    if (index >= scene->objects.count)
        return;
    lr_object **slot = scene->objects.items + index;
    lr_release(*slot);
    memmove(slot, slot + 1, (--scene->objects.count - index) * sizeof(lr_object *));
}

void lr_scene_clear(lr_scene *scene)
{
    for (size_t i = 0; i < scene->objects.count; i++)
        lr_release(scene->objects.items[i]);
    free(scene->objects.items);
    memset(&scene->objects, 0, sizeof scene->objects);
    scene->added_placements = 0;
}

size_t lr_scene_count(const lr_scene *scene)
{
    return scene->objects.count;
}

lr_object *lr_scene_object(const lr_scene *scene, size_t index)
{
    return index < scene->objects.count ? scene->objects.items[index] : NULL;
}
