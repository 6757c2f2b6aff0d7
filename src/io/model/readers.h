/* The model readers that need no library. Their errors and warnings name the file. */
#ifndef LR_IO_MODEL_READERS_H
#define LR_IO_MODEL_READERS_H

#include "io/model/assets.h"
#include "io/model/builder.h"
#include "io/model/lines.h"

bool lr_obj_read(lr_lines *lines, lr_assets *assets, lr_builder *builder, lr_error *error);

/* Fills in each of `materials` that is still NULL and whose name the library defines. A statement
 * that makes no sense is a warning. */
bool lr_mtl_read(const char *path, const lr_names *names, lr_material **materials,
                 lr_assets *assets, lr_error *error);

/* These read assets->model_path. An STL's triangles share vertices only if `smooth` is on. */
bool lr_ply_read(lr_assets *assets, lr_builder *builder, lr_error *error);
bool lr_stl_read(lr_choice smooth, lr_assets *assets, lr_builder *builder, lr_error *error);

#endif
