/* The readers behind lr_model_load. Their errors and warnings name the file. */
#ifndef LR_IO_MODEL_FORMATS_H
#define LR_IO_MODEL_FORMATS_H

#include "io/model/assets.h"
#include "io/model/builder.h"
#include "io/model/lines.h"

typedef enum {
    LR_MODEL_OBJ,
    LR_MODEL_GLTF,
    LR_MODEL_FBX,
    LR_MODEL_PLY,
    LR_MODEL_STL
} lr_model_format;

bool lr_obj_read(lr_lines *lines, lr_assets *assets, lr_builder *builder, lr_error *error);

/* Fills in each of `materials` that is still NULL and whose name the library defines. A statement
 * that makes no sense is a warning. */
bool lr_mtl_read(const char *path, const lr_names *names, lr_material **materials,
                 lr_assets *assets, lr_error *error);

/* Reads assets->model_path. */
bool lr_assimp_read(lr_model_format format, lr_choice smooth, lr_assets *assets,
                    lr_builder *builder, lr_error *error);

#endif
