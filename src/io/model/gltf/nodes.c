/* Nodes and what they carry: instances, skins, cameras and lights. */
#include "io/model/gltf/reader.h"

#ifdef LR_HAVE_TINYGLTF

#include "io/model/document/trs.h"

#include <string.h>

/* What Blender's exporter multiplies watts by, from its version 3.4 on. */
static const double LUMENS_PER_WATT = 683;
/* Brighter than Blender's usual lamps are when it exports them without units. */
static const double BRIGHT_SUN = 30, BRIGHT_LAMP = 300;

static const lr_doc_aim down_minus_z = {.direction = {0, 0, -1}, .up = {0, 1, 0}};

/* glTF's matrices are stored by columns. */
static lr_transform transform_of(const double *matrix)
{
    lr_transform transform;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            transform.m[row][column] = matrix[4 * column + row];
    return transform;
}

static bool take_index(lr_gltf_reader *reader, const char *noun, int index, size_t count,
                       uint32_t *result)
{
    *result = (uint32_t)index;
    return index == -1 || lr_gltf_check_index(reader, noun, index, count);
}

static bool take_numbers(lr_gltf_reader *reader, const char *name, lr_gltf_numbers given,
                         size_t count, double *numbers)
{
    if (given.count != 0 && given.count != count)
        return lr_gltf_fail(reader, "%s must have %zu numbers, got %zu", name, count, given.count);
    for (size_t i = 0; i < given.count; i++)
        numbers[i] = given.items[i];
    return true;
}

/* ---- Nodes ---- */

static bool read_transform(lr_gltf_reader *reader, const lr_gltf_node *source, lr_doc_node *node)
{
    double matrix[16] = {0}, *trs = node->trs;
    if (!take_numbers(reader, "matrix", source->matrix, 16, matrix) ||
        !take_numbers(reader, "translation", source->translation, 3, trs + LR_DOC_TRANSLATION) ||
        !take_numbers(reader, "rotation", source->rotation, 4, trs + LR_DOC_ROTATION) ||
        !take_numbers(reader, "scale", source->scale, 3, trs + LR_DOC_SCALE))
        return false;
    node->has_matrix = source->matrix.count > 0;
    node->matrix = transform_of(matrix);
    return true;
}

static bool read_children(lr_gltf_reader *reader, lr_gltf_indices children, lr_doc_node *node)
{
    lr_doc *doc = reader->doc;
    node->children = (lr_doc_range){doc->children.count, children.count};
    for (size_t i = 0; i < children.count; i++)
        if (!lr_gltf_check_index(reader, "child", children.items[i], reader->json->nodes.count) ||
            !lr_array_push(&doc->children, (uint32_t)children.items[i], reader->error))
            return false;
    return true;
}

static bool read_weights(lr_gltf_reader *reader, const lr_gltf_node *source, lr_doc_node *node)
{
    lr_doc *doc = reader->doc;
    const lr_gltf_mesh *mesh = &reader->json->meshes.items[node->mesh];
    lr_gltf_numbers given = source->weights.count ? source->weights : mesh->weights;
    node->weights.first = doc->weights.count;
    for (size_t i = 0; i < mesh->primitives.count; i++)
        if (lr_gltf_length(mesh->primitives.items[i].targets) > node->weights.count)
            node->weights.count = lr_gltf_length(mesh->primitives.items[i].targets);
    for (size_t i = 0; i < node->weights.count; i++) {
        double weight = i < given.count ? given.items[i] : 0;
        if (!lr_array_push(&doc->weights, (float)lr_clamp(weight, -1e6, 1e6), reader->error))
            return false;
    }
    return true;
}

/* EXT_mesh_gpu_instancing. */
static bool read_instances(lr_gltf_reader *reader, const lr_gltf_node *source, lr_doc_node *node)
{
    static const struct {
        const char *name;
        int first, width;
    } parts[] = {{"TRANSLATION", LR_DOC_TRANSLATION, 3},
                 {"ROTATION", LR_DOC_ROTATION, 4},
                 {"SCALE", LR_DOC_SCALE, 3}};
    const lr_gltf_value *accessors =
        lr_gltf_member(lr_gltf_member(source->extensions, "EXT_mesh_gpu_instancing"), "attributes");
    lr_gltf_elements elements[3] = {0};
    size_t count = LR_GLTF_ANY_COUNT;
    for (int part = 0; part < 3; part++) {
        if (!lr_gltf_member(accessors, parts[part].name))
            continue;
        if (!lr_gltf_elements_of(reader, lr_gltf_integer(accessors, parts[part].name, -1), count,
                                 parts[part].width, &elements[part]))
            return lr_fail_within(reader->error, "%s: ", parts[part].name);
        count = elements[part].count;
    }
    lr_doc *doc = reader->doc;
    if (count == LR_GLTF_ANY_COUNT)
        return true;
    if (doc->instances.count + count > LR_DOC_MAX_INSTANCES)
        return lr_fail(reader->error, LR_ERROR_LIMIT, "too many instances: the limit is %d",
                       LR_DOC_MAX_INSTANCES);
    node->instances = (lr_doc_range){doc->instances.count, count};
    for (size_t i = 0; i < count; i++) {
        lr_doc_node instance = lr_doc_empty_node();
        for (int part = 0; part < 3; part++)
            for (int j = 0; elements[part].bytes && j < parts[part].width; j++)
                instance.trs[parts[part].first + j] = lr_gltf_read_float(&elements[part], i, j);
        if (!lr_array_push(&doc->instances, lr_trs_to_transform(instance.trs), reader->error))
            return false;
    }
    return true;
}

static bool read_node(lr_gltf_reader *reader, const lr_gltf_node *source, lr_doc_node *node)
{
    const lr_doc *doc = reader->doc;
    int light =
        lr_gltf_integer(lr_gltf_member(source->extensions, "KHR_lights_punctual"), "light", -1);
    return lr_doc_copy_name(source->name, &node->name, reader->error) &&
           take_index(reader, "mesh", source->mesh, reader->json->meshes.count, &node->mesh) &&
           take_index(reader, "skin", source->skin, doc->skins.count, &node->skin) &&
           take_index(reader, "camera", source->camera, doc->cameras.count, &node->camera) &&
           take_index(reader, "light", light, doc->lights.count, &node->light) &&
           read_transform(reader, source, node) && read_children(reader, source->children, node) &&
           (node->mesh == LR_NO_INDEX ||
            (read_weights(reader, source, node) && read_instances(reader, source, node)));
}

static bool read_roots(lr_gltf_reader *reader)
{
    const lr_gltf_json *json = reader->json;
    int scene = json->scene == -1 ? 0 : json->scene;
    if (json->scenes.count == 0)
        return true;
    if (!lr_gltf_check_index(reader, "scene", scene, json->scenes.count))
        return false;
    lr_gltf_indices roots = json->scenes.items[scene];
    for (size_t i = 0; i < roots.count; i++)
        if (!lr_gltf_check_index(reader, "node", roots.items[i], json->nodes.count) ||
            !lr_array_push(&reader->doc->roots, (uint32_t)roots.items[i], reader->error))
            return lr_gltf_fail_in(reader, "scenes", scene);
    return true;
}

/* ---- Skins, cameras and lights ---- */

static bool read_skin(lr_gltf_reader *reader, const lr_gltf_skin *skin)
{
    lr_doc *doc = reader->doc;
    lr_gltf_elements matrices = {0};
    if (skin->inverse_binds != -1 &&
        !lr_gltf_elements_of(reader, skin->inverse_binds, LR_GLTF_ANY_COUNT, 16, &matrices))
        return false;
    if (matrices.bytes && matrices.count < skin->joints.count)
        return lr_gltf_fail(reader, "it has %zu joints, but only %zu inverse bind matrices",
                            skin->joints.count, matrices.count);
    lr_doc_range joints = {doc->joints.count, skin->joints.count};
    for (size_t i = 0; i < joints.count; i++) {
        int node = skin->joints.items[i];
        double matrix[16];
        for (int j = 0; j < 16; j++)
            matrix[j] = matrices.bytes ? lr_gltf_read_float(&matrices, i, j) : (float)(j % 5 == 0);
        lr_doc_joint joint = {(uint32_t)node, transform_of(matrix)};
        if (!lr_gltf_check_index(reader, "joint", node, reader->json->nodes.count) ||
            !lr_array_push(&doc->joints, joint, reader->error))
            return false;
    }
    return lr_array_push(&doc->skins, joints, reader->error);
}

static bool read_camera(lr_gltf_reader *reader, const lr_gltf_camera *source)
{
    lr_doc *doc = reader->doc;
    lr_doc_camera camera = {
        .aim = down_minus_z, .vfov = source->yfov * (180 / LR_PI), .aspect = source->aspect};
    if (source->orthographic) {
        camera.view_height = 2 * fabs(source->ymag);
        camera.aspect = fabs(source->xmag / source->ymag);
    }
    return lr_array_push(&doc->cameras, camera, reader->error) &&
           lr_doc_copy_name(source->name, &doc->cameras.items[doc->cameras.count - 1].name,
                            reader->error);
}

static bool read_light(lr_gltf_reader *reader, const lr_gltf_value *source)
{
    lr_doc *doc = reader->doc;
    const char *type = lr_gltf_text(source, "type");
    lr_doc_light light = {.aim = down_minus_z, .def = lr_object_defaults(LR_POINT_LIGHT)};
    if (strcmp(type, "directional") == 0) {
        light.def = lr_object_defaults(LR_SUN_LIGHT);
    } else if (strcmp(type, "spot") == 0) {
        const lr_gltf_value *cone = lr_gltf_member(source, "spot");
        double outer = lr_clamp(lr_gltf_number(cone, "outerConeAngle", LR_PI / 4), 1e-6, LR_PI);
        light.def = lr_object_defaults(LR_SPOT_LIGHT);
        light.def.light.angle = outer * (360 / LR_PI);
        light.def.light.blend =
            1 - lr_clamp(lr_gltf_number(cone, "innerConeAngle", 0) / outer, 0, 1);
    } else if (strcmp(type, "point") != 0) {
        return lr_gltf_fail(reader, "type '%.100s' is unknown", type);
    }
    light.def.light.strength = lr_clamp_color(
        vec3_scale(lr_gltf_vector(source, "color", 1), lr_gltf_number(source, "intensity", 1)),
        LR_MAX_MAGNITUDE);
    return lr_array_push(&doc->lights, light, reader->error) &&
           lr_doc_copy_name(lr_gltf_text(source, "name"),
                            &doc->lights.items[doc->lights.count - 1].name, reader->error);
}

/* Viewers show a candela as we show an intensity of 1, and most files are lit to suit that. Blender
 * converts its lamps to true candelas and lux, but not its glowing materials, so that is undone. */
static void undo_blender_units(lr_gltf_reader *reader)
{
    static const char exporter[] = "glTF Blender I/O v";
    const char *version = strstr(reader->json->generator, exporter);
    if (!version)
        return;
    char *rest;
    unsigned long major = strtoul(version + strlen(exporter), &rest, 10);
    if (major < 3 || (major == 3 && *rest && strtoul(rest + 1, NULL, 10) < 4))
        return;
    lr_doc *doc = reader->doc;
    bool converted = false;
    for (size_t i = 0; i < doc->lights.count; i++) {
        const lr_object_def *def = &doc->lights.items[i].def;
        converted |= vec3_max_abs(def->light.strength) >
                     (def->kind == LR_SUN_LIGHT ? BRIGHT_SUN : BRIGHT_LAMP);
    }
    for (size_t i = 0; converted && i < doc->lights.count; i++) {
        lr_vec3 *strength = &doc->lights.items[i].def.light.strength;
        *strength = vec3_scale(*strength, 1 / LUMENS_PER_WATT);
    }
}

bool lr_gltf_read_nodes(lr_gltf_reader *reader)
{
    const lr_gltf_json *json = reader->json;
    lr_doc *doc = reader->doc;
    const lr_gltf_value *lights =
        lr_gltf_member(lr_gltf_member(json->extensions, "KHR_lights_punctual"), "lights");
    for (size_t i = 0; i < lr_gltf_length(lights); i++)
        if (!read_light(reader, lr_gltf_item(lights, i)))
            return lr_gltf_fail_in(reader, "lights", i);
    undo_blender_units(reader);
    for (size_t i = 0; i < json->cameras.count; i++)
        if (!read_camera(reader, &json->cameras.items[i]))
            return false;
    for (size_t i = 0; i < json->skins.count; i++)
        if (!read_skin(reader, &json->skins.items[i]))
            return lr_gltf_fail_in(reader, "skins", i);
    for (size_t i = 0; i < json->nodes.count; i++)
        if (!lr_array_push(&doc->nodes, lr_doc_empty_node(), reader->error) ||
            !read_node(reader, &json->nodes.items[i], &doc->nodes.items[i]))
            return lr_gltf_fail_in(reader, "nodes", i);
    return read_roots(reader);
}

#endif
