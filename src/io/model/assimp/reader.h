/* The parts of turning Assimp's scene into a document. */
#ifndef LR_IO_MODEL_ASSIMP_READER_H
#define LR_IO_MODEL_ASSIMP_READER_H

#include "io/model/assimp/assimp.h"

#ifdef LR_HAVE_ASSIMP

#include "base/error.h"
#include "base/vec3.h"
#include "platform/library.h"

#include <assimp/material.h>
#include <assimp/scene.h>

/* Assimp is loaded only when a file needs it, since that takes longer than a small render. */
#define LR_ASSIMP_FUNCTIONS(X)                                                                     \
    X(aiGetMaterialColor)                                                                          \
    X(aiGetMaterialFloatArray)                                                                     \
    X(aiGetMaterialIntegerArray)                                                                   \
    X(aiGetMaterialString)                                                                         \
    X(aiGetMaterialTexture)                                                                        \
    X(aiGetMaterialTextureCount)

typedef struct {
    LR_ASSIMP_FUNCTIONS(LR_FUNCTION_POINTER)
} lr_assimp_functions;

typedef struct {
    const lr_assimp_functions *ai;
    const struct aiScene *scene;
    lr_assimp_format format;
    bool deforms; /* skins and morph targets are read */
    lr_assets *assets;
    lr_doc *doc;
    lr_error *error;
    lr_names names;
    LR_ARRAY(uint32_t) named_nodes; /* the first with each of the names; LR_NO_INDEX if none */
    LR_ARRAY(const struct aiNode *) sources; /* of the document's nodes */
} lr_assimp_reader;

static inline lr_vec3 lr_assimp_vector(struct aiVector3D v)
{
    return (lr_vec3){v.x, v.y, v.z};
}

static inline lr_transform lr_assimp_transform(const struct aiMatrix4x4 *m)
{
    return (lr_transform){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

/* nodes.c: with the cameras and lights. Bones and animations name their nodes. */
bool lr_assimp_read_nodes(lr_assimp_reader *reader);
/* LR_NO_INDEX if no node has the name. */
bool lr_assimp_find_node(lr_assimp_reader *reader, const char *name, uint32_t *node);

/* meshes.c: gives the nodes their meshes, skins and weights. */
bool lr_assimp_read_meshes(lr_assimp_reader *reader);

/* animations.c */
bool lr_assimp_read_animations(lr_assimp_reader *reader);

/* material.c: gives NULL, the default, for one that Assimp made up because the file has none. */
bool lr_assimp_material(const lr_assimp_reader *reader, const struct aiMaterial *source,
                        lr_material **material);
/* The uv set that the material's main texture reads, which all its textures then use. */
unsigned lr_assimp_uv_set(const lr_assimp_reader *reader, const struct aiMaterial *source);

#endif
#endif
