/* The parts of reading a model through Assimp. */
#ifndef LR_IO_MODEL_ASSIMP_H
#define LR_IO_MODEL_ASSIMP_H

#include "io/model/formats.h"

struct aiMaterial;
struct aiScene;

/* Gives NULL, the default, for a material that Assimp made up because the file has none. */
bool lr_assimp_material(const struct aiScene *scene, const struct aiMaterial *source,
                        lr_model_format format, lr_assets *assets, lr_material **material,
                        lr_error *error);
/* A mesh of ours has one set of uvs: the one that the material's main texture reads. */
unsigned lr_assimp_uv_set(const struct aiMaterial *source);

/* Checks that a PLY file from lr_read_file is whole, and edits it so that Assimp reads it right. */
bool lr_ply_prepare(lr_buffer *file, lr_error *error);

#endif
