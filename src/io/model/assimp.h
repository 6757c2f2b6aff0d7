/* The materials of a scene that Assimp has read. Only for builds that have Assimp. */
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

#endif
