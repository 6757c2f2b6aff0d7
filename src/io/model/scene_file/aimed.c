/* The cameras and lights of a file's nodes. They follow a node's place and turn, not its scale. */
#include "io/model/assets.h"
#include "io/model/document/flatten.h"
#include "io/model/document/trs.h"
#include "io/model/scene_file/scene_file.h"
#include "scene/check.h"

static lr_doc_aim aim_in_scene(const lr_scene_file *file, size_t placement, const lr_doc_aim *aim)
{
    lr_transform to_world = lr_make_invertible(&file->pose.to_world[placement]);
    return (lr_doc_aim){lr_transform_point(&to_world, aim->position),
                        vec3_normalize(lr_transform_vector(&to_world, aim->direction)),
                        vec3_normalize(lr_transform_vector(&to_world, aim->up))};
}

/* By `fit`. */
static double scale_of(const lr_scene_file *file)
{
    return vec3_length(lr_transform_column(&file->pose.root, 0));
}

/* It looks at a point as far off as the model, which is then what a lens focuses on. */
static void aim_camera(const lr_scene_file *file, size_t placement, lr_camera *camera)
{
    const lr_doc_camera *source = &file->doc.cameras.items[lr_file_source(file, placement)->camera];
    lr_doc_aim aim = aim_in_scene(file, placement, &source->aim);
    double distance = vec3_dot(vec3_sub(file->center, aim.position), aim.direction);
    if (!(distance > 1e-3 * scale_of(file)))
        distance = scale_of(file);
    camera->lookfrom = aim.position;
    camera->lookat = vec3_add(aim.position, vec3_scale(aim.direction, distance));
    camera->vup = aim.up;
}

static bool add_camera(lr_scene_file *file, size_t placement, const lr_warnings *warnings,
                       lr_error *error)
{
    const lr_doc_node *node = lr_file_source(file, placement);
    const lr_doc_camera *source = &file->doc.cameras.items[node->camera];
    lr_file_camera made = {node->name ? node->name : source->name, lr_camera_defaults(),
                           isfinite(source->aspect) ? fmax(source->aspect, 0) : 0,
                           file->doc.placements.items[placement].moves};
    if (source->view_height > 0) {
        made.camera.projection = LR_ORTHOGRAPHIC;
        made.camera.view_height = source->view_height * scale_of(file);
    } else {
        made.camera.vfov = source->vfov;
    }
    aim_camera(file, placement, &made.camera);
    lr_error problem;
    if (!lr_camera_check(&made.camera, &problem)) {
        lr_warn(warnings, "the camera '%.200s' is left out: %s", made.name ? made.name : "",
                problem.message);
        return true;
    }
    file->nodes[placement].camera = (uint32_t)file->cameras.count;
    return lr_array_push(&file->cameras, made, error);
}

static void aim_light(const lr_scene_file *file, size_t placement, lr_object_def *def)
{
    const lr_doc_light *source = &file->doc.lights.items[lr_file_source(file, placement)->light];
    lr_doc_aim aim = aim_in_scene(file, placement, &source->aim);
    if (def->kind != LR_SUN_LIGHT)
        def->light.position = aim.position;
    if (def->kind != LR_POINT_LIGHT)
        def->light.direction = aim.direction;
}

static bool add_light(lr_scene_file *file, size_t placement, lr_error *error)
{
    const lr_doc_node *node = lr_file_source(file, placement);
    const lr_doc_light *source = &file->doc.lights.items[node->light];
    lr_object_def def = source->def;
    def.name = node->name ? node->name : source->name;
    aim_light(file, placement, &def);
    /* A lamp lights the model as brightly at any `fit`. */
    double reach = source->no_falloff ? vec3_length(vec3_sub(def.light.position, file->center))
                                      : scale_of(file);
    if (def.kind != LR_SUN_LIGHT)
        def.light.strength =
            lr_clamp_color(vec3_scale(def.light.strength, reach * reach), LR_MAX_MAGNITUDE);
    lr_object *light = lr_file_add_object(file, &def, error);
    file->nodes[placement].light = light;
    return light && lr_array_push(&file->lights, light, error);
}

bool lr_file_build_aimed(lr_scene_file *file, const lr_warnings *warnings, lr_error *error)
{
    const lr_doc *doc = &file->doc;
    lr_bounds bounds = bounds_empty();
    if (doc->cameras.count + doc->lights.count > 0 &&
        !lr_doc_bounds(doc, &file->pose, &bounds, error))
        return false;
    file->center = bounds_is_empty(bounds) ? vec3_splat(0) : bounds_center(bounds);
    for (size_t i = 0; i < doc->shown_count; i++) {
        const lr_doc_node *node = lr_file_source(file, i);
        file->nodes[i].camera = LR_NO_INDEX;
        if ((node->camera != LR_NO_INDEX && !add_camera(file, i, warnings, error)) ||
            (node->light != LR_NO_INDEX && !add_light(file, i, error)))
            return lr_fail_within(error, "nodes[%u]: ", doc->placements.items[i].node);
    }
    return true;
}

bool lr_file_move_aimed(lr_scene_file *file, size_t placement, lr_error *error)
{
    const lr_file_node *node = &file->nodes[placement];
    if (!file->doc.placements.items[placement].moves)
        return true;
    if (node->camera != LR_NO_INDEX) {
        lr_camera camera = file->cameras.items[node->camera].camera;
        aim_camera(file, placement, &camera);
        if (!lr_camera_check(&camera, error))
            return false;
        file->cameras.items[node->camera].camera = camera;
    }
    if (!node->light)
        return true;
    lr_object_def def = *lr_object_definition(node->light);
    aim_light(file, placement, &def);
    return lr_object_update(node->light, &def, error);
}
