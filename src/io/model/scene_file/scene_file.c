/* Loading, searching and posing a file whose structure is kept. */
#include "io/model/scene_file/scene_file.h"

#include "base/interrupt.h"
#include "scene/check.h"

#include <string.h>

/* ---- Loading ---- */

static void clear_file(void *self)
{
    lr_scene_file *file = self;
    lr_release(file->info.scene);
    for (size_t i = 0; i < file->objects.count; i++)
        lr_release(file->objects.items[i]);
    for (size_t i = 0; i < file->materials.count; i++)
        lr_release(file->materials.items[i]);
    free(file->objects.items);
    free(file->lights.items);
    free(file->materials.items);
    free(file->cameras.items);
    free(file->animations.items);
    free(file->nodes);
    lr_doc_pose_free(&file->pose);
    lr_doc_free(&file->doc);
}

static bool build_nodes(lr_scene_file *file, lr_model_contents *contents, lr_error *error)
{
    file->doc = contents->doc;
    file->pose = contents->pose;
    contents->doc = (lr_doc){0};
    contents->pose = (lr_doc_pose){0};
    const lr_doc *doc = &file->doc;
    file->info.primitive_count = doc->triangle_count ? doc->triangle_count : doc->vertex_count;
    for (size_t i = 0; i < doc->materials.count; i++) {
        lr_material *material = doc->materials.items[i];
        if (material && !lr_array_push(&file->materials, material, error))
            return false;
        lr_retain(material);
    }
    for (size_t i = 0; i < doc->animations.count; i++) {
        const lr_doc_animation *source = &doc->animations.items[i];
        lr_file_animation animation = {source->name, source->duration};
        if (!lr_array_push(&file->animations, animation, error))
            return false;
    }
    file->nodes = lr_alloc(doc->shown_count, sizeof *file->nodes, error);
    if (!file->nodes || !lr_file_build_aimed(file, &contents->options.warnings, error))
        return false;
    if (doc->vertex_count + file->lights.count + file->cameras.count == 0)
        return lr_fail(error, LR_ERROR_FORMAT, "the model has no faces%s",
                       doc->has_lines ? ", only lines or curves" : "");
    return lr_file_build_shapes(file, &contents->options, error);
}

static bool build_scene(lr_scene_file *file, lr_error *error)
{
    lr_scene_file_info *info = &file->info;
    info->lights = file->lights.items;
    info->light_count = file->lights.count;
    info->materials = file->materials.items;
    info->material_count = file->materials.count;
    info->cameras = file->cameras.items;
    info->camera_count = file->cameras.count;
    info->animations = file->animations.items;
    info->animation_count = file->animations.count;
    info->scene = lr_scene_create(NULL, error);
    bool ok = info->scene && lr_scene_add(info->scene, info->root, error);
    for (size_t i = 0; ok && i < info->light_count; i++)
        ok = lr_scene_add(info->scene, info->lights[i], error);
    return ok;
}

static void *make_file(lr_model_contents *contents, lr_error *error)
{
    lr_scene_file *file = lr_handle_create(sizeof *file, clear_file, error);
    if (file &&
        (contents->has_nodes ? build_nodes(file, contents, error)
                             : lr_file_build_parts(file, contents, error)) &&
        build_scene(file, error))
        return file;
    lr_release(file);
    return NULL;
}

lr_scene_file *lr_scene_file_load(const char *path, const lr_model_options *options,
                                  lr_error *error)
{
    return lr_model_read(path, options, true, make_file, error);
}

const lr_scene_file_info *lr_scene_file_describe(const lr_scene_file *file)
{
    return &file->info;
}

/* ---- Searching ---- */

static bool is_named(const char *candidate, const char *name)
{
    return candidate && strcmp(candidate, name) == 0;
}

static bool take_contents(const lr_scene_file *file, size_t placement, lr_found *found)
{
    const lr_file_node *node = &file->nodes[placement];
    bool has_own = node->has_own_shape || (!node->light && node->camera == LR_NO_INDEX);
    found->object = has_own ? node->shape : node->light;
    if (!found->object && node->camera != LR_NO_INDEX)
        found->camera = &file->cameras.items[node->camera];
    return found->object || found->camera;
}

static bool find_node(const lr_scene_file *file, const char *name, lr_found *found)
{
    const lr_doc *doc = &file->doc;
    for (size_t i = 0; i < doc->shown_count; i++) {
        if (!is_named(lr_file_source(file, i)->name, name))
            continue;
        /* Exporters often put a camera or light in an only child, to turn it. */
        bool has_only_child = lr_file_source(file, i)->children.count == 1;
        if (take_contents(file, i, found) || (has_only_child && take_contents(file, i + 1, found)))
            return true;
    }
    for (size_t i = 0; doc->shown_count == 0 && i < file->objects.count; i++)
        if (is_named(lr_object_definition(file->objects.items[i])->name, name)) {
            found->object = file->objects.items[i];
            return true;
        }
    return false;
}

static lr_found find_by_own_name(const lr_scene_file *file, const char *name)
{
    const lr_doc *doc = &file->doc;
    for (size_t i = 0; i < doc->shown_count; i++) {
        const lr_doc_node *source = lr_file_source(file, i);
        const lr_file_node *node = &file->nodes[i];
        if (node->has_own_shape && is_named(doc->meshes.items[source->mesh].name, name))
            return (lr_found){.object = node->shape};
        if (node->light && is_named(doc->lights.items[source->light].name, name))
            return (lr_found){.object = node->light};
        if (node->camera != LR_NO_INDEX && is_named(doc->cameras.items[source->camera].name, name))
            return (lr_found){.camera = &file->cameras.items[node->camera]};
    }
    return (lr_found){0};
}

lr_found lr_scene_file_find(const lr_scene_file *file, const char *name)
{
    lr_found found = {0};
    if (find_node(file, name, &found))
        return found;
    for (size_t i = 0; i < file->materials.count; i++)
        if (is_named(lr_material_definition(file->materials.items[i]).name, name))
            return (lr_found){.material = file->materials.items[i]};
    return find_by_own_name(file, name);
}

/* ---- Posing ---- */

bool lr_scene_file_pose(lr_scene_file *file, double time, const size_t *animations, size_t count,
                        lr_error *error)
{
    if (isnan(time))
        return lr_refuse(error, "time must be a number, got NaN");
    for (size_t i = 0; i < count; i++)
        if (animations[i] >= file->animations.count)
            return lr_refuse(error, "animation %zu is out of range; there are %zu", animations[i],
                             file->animations.count);
    lr_doc_pose_at(&file->pose, &file->doc, time, animations, count);
    for (size_t i = 0; i < file->doc.shown_count; i++) {
        const char *name = lr_file_source(file, i)->name;
        if (!lr_keep_going(error))
            return false;
        if (!lr_file_move_shape(file, i, error) || !lr_file_move_aimed(file, i, error))
            return lr_fail_within(error, "cannot move the node '%.200s': ", name ? name : "");
    }
    return true;
}
