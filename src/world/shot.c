#include "world/shot.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/threads.h"
#include "scene/key.h"
#include "world/layout.h"

#include <string.h>

static void clear_shot(void *self)
{
    lr_shot *shot = self;
    if (shot->source) {
        lr_release(shot->source);
        return;
    }
    lr_cache_put(&shot->world, NULL);
    free(shot->balls);
    for (int i = 0; i < shot->pose_count; i++)
        lr_pose_free(&shot->poses[i]);
    lr_material_table_free(&shot->material_table);
    lr_sky_free(&shot->sky);
    lr_release(shot->cache);
}

static bool check_camera(const lr_camera *camera, lr_error *error)
{
    if (!camera)
        return lr_fail(error, LR_ERROR_ARGUMENT, "a shot needs a camera; see lr_camera_overview");
    return lr_camera_check(camera, error);
}

static void set_views(lr_pose *pose, const lr_camera *camera)
{
    pose->views[0] = lr_camera_view(camera, false);
    pose->views[1] = lr_camera_view(camera, true);
}

/* `camera` is NULL in a shot for queries. */
static lr_shot *capture(const lr_scene *scene, size_t first, const lr_camera *camera,
                        lr_error *error)
{
    lr_shot *shot = lr_handle_create(sizeof *shot, clear_shot, error);
    if (!shot)
        return NULL;
    lr_camera at_origin = lr_camera_defaults();
    shot->pose_count = 1;
    shot->is_for_queries = !camera;
    shot->cache = first ? NULL : lr_retain(lr_scene_cache_of(scene));
    shot->projection = (camera ? camera : &at_origin)->projection;
    set_views(shot->poses, camera ? camera : &at_origin);
    if (!lr_pose_capture(shot->poses, &shot->material_table, scene, first, error) ||
        !lr_measure_turning(shot, 1, error)) {
        lr_release(shot);
        return NULL;
    }
    shot->origin = lr_choose_origin(shot, camera != NULL);
    return shot;
}

lr_shot *lr_shot_for_queries(const lr_scene *scene, size_t first, lr_error *error)
{
    return capture(scene, first, NULL, error);
}

lr_shot *lr_shot_create(const lr_scene *scene, const lr_camera *camera, lr_error *error)
{
    double started = lr_now();
    lr_shot *shot = check_camera(camera, error) ? capture(scene, 0, camera, error) : NULL;
    if (!shot ||
        !lr_sky_capture(&shot->sky, &shot->material_table.maps, lr_scene_definition(scene),
                        error) ||
        !lr_key_add_pose(&shot->key, scene, camera, true, error)) {
        lr_release(shot);
        return NULL;
    }
    shot->capture_seconds = lr_now() - started;
    return shot;
}

lr_shot *lr_shot_with_camera(lr_shot *shot, const lr_camera *camera, lr_error *error)
{
    lr_shot *source = shot->source ? shot->source : shot;
    lr_shot *made =
        check_camera(camera, error) ? lr_handle_create(sizeof *made, clear_shot, error) : NULL;
    if (!made)
        return NULL;
    size_t start = sizeof made->handle;
    memcpy((char *)made + start, (char *)source + start, offsetof(lr_shot, world) - start);
    source->started = made->started = true;
    made->source = lr_retain(source);
    made->projection = camera->projection;
    for (int i = 0; i < made->pose_count; i++)
        set_views(&made->poses[i], camera);
    lr_key_add_value(&made->key, made->poses[0].views);
    lr_key_add_value(&made->key, made->projection);
    return made;
}

static size_t primitive_count(const lr_pose *pose, const lr_item *item)
{
    if (item->kind == LR_SPHERES)
        return ((const lr_spheres *)pose->bulks.items[item->bulk])->def.count;
    if (item->kind == LR_MESH)
        return ((const lr_mesh *)pose->bulks.items[item->bulk])->def.triangle_count;
    return 1;
}

static bool check_structure(const lr_pose *first, const lr_pose *later, lr_error *error)
{
    const char *rule = "the scene's structure must stay the same while the shutter is open";
    if (first->items.count != later->items.count)
        return lr_fail(error, LR_ERROR_ARGUMENT, "%s, but it goes from %zu objects to %zu", rule,
                       first->items.count, later->items.count);
    for (size_t i = 0; i < first->items.count; i++) {
        const lr_item *a = &first->items.items[i], *b = &later->items.items[i];
        if (a->kind != b->kind || a->parent != b->parent || a->group != b->group ||
            primitive_count(first, a) != primitive_count(later, b))
            return lr_fail(error, LR_ERROR_ARGUMENT, "%s, but object %u changes its kind or size",
                           rule, a->entry + 1);
    }
    return true;
}

bool lr_shot_add_pose(lr_shot *shot, const lr_scene *scene, const lr_camera *camera,
                      lr_error *error)
{
    if (!check_camera(camera, error))
        return false;
    if (shot->started)
        return lr_fail(error, LR_ERROR_ARGUMENT, "a shot cannot change once it has been rendered");
    if (shot->pose_count == LR_MAX_POSES)
        return lr_fail(error, LR_ERROR_LIMIT, "a shot is limited to %d poses", LR_MAX_POSES);
    if (camera->projection != shot->projection)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "the camera's projection must stay the same while the shutter is open");
    lr_pose *pose = &shot->poses[shot->pose_count];
    lr_material_table scratch = {0};
    double started = lr_now();
    lr_key key = shot->key;
    set_views(pose, camera);
    bool added = lr_pose_capture(pose, &scratch, scene, 0, error) &&
                 check_structure(&shot->poses[0], pose, error) &&
                 lr_key_add_pose(&key, scene, camera, false, error) &&
                 lr_measure_turning(shot, shot->pose_count + 1, error);
    lr_material_table_free(&scratch);
    shot->capture_seconds += lr_now() - started;
    if (!added) {
        lr_pose_free(pose);
        return false;
    }
    shot->pose_count++;
    shot->key = key;
    return true;
}
