/* The formats that Assimp reads for us. */
#ifndef LR_IO_MODEL_ASSIMP_H
#define LR_IO_MODEL_ASSIMP_H

#include "io/model/assets.h"
#include "io/model/document/document.h"

typedef enum {
    LR_ASSIMP_FBX,
    LR_ASSIMP_DAE,
    LR_ASSIMP_3DS,
    LR_ASSIMP_3MF,
    LR_ASSIMP_GLTF1
} lr_assimp_format;

/* Reads assets->model_path into an empty document, with its animations only if `animated`. Errors
 * do not name the file. */
bool lr_assimp_read(lr_assimp_format format, lr_assets *assets, bool animated, lr_doc *doc,
                    lr_error *error);

#endif
