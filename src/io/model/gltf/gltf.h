/* glTF 2.0, as .gltf or .glb. */
#ifndef LR_IO_MODEL_GLTF_H
#define LR_IO_MODEL_GLTF_H

#include "io/model/assets.h"
#include "io/model/document/document.h"

/* Reads assets->model_path into an empty document, with its animations only if `animated`. Errors
 * do not name the file. `version_one` tells that it failed because the file is glTF 1.0. */
bool lr_gltf_read(lr_assets *assets, bool animated, lr_doc *doc, bool *version_one,
                  lr_error *error);

#endif
