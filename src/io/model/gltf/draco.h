/* Primitives compressed with KHR_draco_mesh_compression. */
#ifndef LR_IO_MODEL_GLTF_DRACO_H
#define LR_IO_MODEL_GLTF_DRACO_H

#include "io/model/gltf/elements.h"

typedef struct lr_draco lr_draco;

lr_draco *lr_draco_decode(const unsigned char *bytes, size_t size, lr_error *error);
void lr_draco_free(lr_draco *draco);
/* These last as long as the lr_draco. Points have no indices. */
lr_gltf_elements lr_draco_indices(const lr_draco *draco);
/* Sets all but `normalized`, which is the accessor's to say. */
bool lr_draco_attribute(const lr_draco *draco, int id, lr_gltf_elements *elements, lr_error *error);

#endif
