/* Assimp's nodes, cameras and lights. */
#include "io/model/assimp/reader.h"

#ifdef LR_HAVE_ASSIMP

#include <string.h>

static uint32_t *slot_of_name(lr_assimp_reader *reader, const char *name)
{
    uint32_t number;
    if (!lr_names_add(&reader->names, name, &number, reader->error) ||
        (number == reader->named_nodes.count &&
         !lr_array_push(&reader->named_nodes, LR_NO_INDEX, reader->error)))
        return NULL;
    return &reader->named_nodes.items[number];
}

bool lr_assimp_find_node(lr_assimp_reader *reader, const char *name, uint32_t *node)
{
    const uint32_t *slot = slot_of_name(reader, name);
    *node = slot ? *slot : LR_NO_INDEX;
    return slot != NULL;
}

/* Queues its children, so that the tree is read breadth first. */
static bool read_node(lr_assimp_reader *reader, uint32_t index)
{
    lr_doc *doc = reader->doc;
    const struct aiNode *source = reader->sources.items[index];
    lr_doc_node node = lr_doc_empty_node();
    node.has_matrix = true;
    node.matrix = lr_assimp_transform(&source->mTransformation);
    node.children = (lr_doc_range){doc->children.count, source->mNumChildren};
    for (unsigned i = 0; i < source->mNumChildren; i++)
        if (!lr_array_push(&doc->children, (uint32_t)reader->sources.count, reader->error) ||
            !lr_array_push(&reader->sources, source->mChildren[i], reader->error))
            return false;
    uint32_t *slot = slot_of_name(reader, source->mName.data);
    if (!slot || !lr_array_push(&doc->nodes, node, reader->error))
        return false;
    *slot = *slot == LR_NO_INDEX ? index : *slot;
    /* Assimp makes nodes of an FBX's pivots. */
    return strstr(source->mName.data, "$AssimpFbx$") ||
           lr_doc_copy_name(source->mName.data, &doc->nodes.items[index].name, reader->error);
}

static bool read_camera(lr_assimp_reader *reader, const struct aiCamera *source)
{
    lr_doc *doc = reader->doc;
    uint32_t node;
    if (!lr_assimp_find_node(reader, source->mName.data, &node))
        return false;
    if (node == LR_NO_INDEX)
        return true;
    /* Its header calls this half the angle of view, but the readers give all of it. */
    double half_width = source->mHorizontalFOV / 2;
    double aspect = source->mAspect > 0 ? source->mAspect : 4.0 / 3;
    lr_doc_camera camera = {.aim = {lr_assimp_vector(source->mPosition),
                                    lr_assimp_vector(source->mLookAt),
                                    lr_assimp_vector(source->mUp)},
                            .vfov = atan(tan(half_width) / aspect) * (360 / LR_PI),
                            .aspect = source->mAspect};
    doc->nodes.items[node].camera = (uint32_t)doc->cameras.count;
    return lr_array_push(&doc->cameras, camera, reader->error);
}

static bool read_light(lr_assimp_reader *reader, const struct aiLight *source)
{
    lr_doc *doc = reader->doc;
    uint32_t node;
    if (!lr_assimp_find_node(reader, source->mName.data, &node))
        return false;
    lr_doc_light light = {.aim = {lr_assimp_vector(source->mPosition),
                                  lr_assimp_vector(source->mDirection),
                                  {0, 1, 0}},
                          .def = lr_object_defaults(LR_POINT_LIGHT),
                          .no_falloff = true};
    bool aimed = vec3_length(light.aim.direction) > 0;
    if (source->mType == aiLightSource_DIRECTIONAL && aimed) {
        light.def = lr_object_defaults(LR_SUN_LIGHT);
    } else if (source->mType == aiLightSource_SPOT && aimed) {
        double outer = lr_clamp(source->mAngleOuterCone, 1e-3, 2 * LR_PI);
        light.def = lr_object_defaults(LR_SPOT_LIGHT);
        light.def.light.angle = outer * (180 / LR_PI);
        light.def.light.blend = 1 - lr_clamp(source->mAngleInnerCone / outer, 0, 1);
    }
    if (node == LR_NO_INDEX || source->mType == aiLightSource_AMBIENT)
        return true;
    /* These formats agree on no unit. A colour of 1 shows a surface that faces it at its own
     * colour, and nothing is brighter than that. */
    const struct aiColor3D *given = &source->mColorDiffuse;
    lr_vec3 color = lr_clamp_color((lr_vec3){given->r, given->g, given->b}, LR_MAX_MAGNITUDE);
    light.def.light.strength = vec3_scale(color, LR_PI / fmax(vec3_max_abs(color), 1));
    doc->nodes.items[node].light = (uint32_t)doc->lights.count;
    return lr_array_push(&doc->lights, light, reader->error);
}

bool lr_assimp_read_nodes(lr_assimp_reader *reader)
{
    const struct aiScene *scene = reader->scene;
    bool ok =
        !scene->mRootNode || (lr_array_push(&reader->sources, scene->mRootNode, reader->error) &&
                              lr_array_push(&reader->doc->roots, 0, reader->error));
    for (uint32_t i = 0; ok && i < reader->sources.count; i++)
        ok = read_node(reader, i);
    for (unsigned i = 0; ok && i < scene->mNumCameras; i++)
        ok = read_camera(reader, scene->mCameras[i]);
    for (unsigned i = 0; ok && i < scene->mNumLights; i++)
        ok = read_light(reader, scene->mLights[i]);
    return ok;
}

#endif
