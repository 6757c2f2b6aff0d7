/* The values of an accessor, wherever they are stored. */
#ifndef LR_IO_MODEL_GLTF_ELEMENTS_H
#define LR_IO_MODEL_GLTF_ELEMENTS_H

#include "luaray.h"

enum {
    LR_GLTF_INT8 = 5120,
    LR_GLTF_UINT8 = 5121,
    LR_GLTF_INT16 = 5122,
    LR_GLTF_UINT16 = 5123,
    LR_GLTF_UINT32 = 5125,
    LR_GLTF_FLOAT = 5126
};

/* The bytes need not be aligned. */
typedef struct {
    const unsigned char *bytes; /* NULL: the file has no such accessor */
    size_t count, stride;
    int component_type, width;
    bool normalized;
} lr_gltf_elements;

/* In bytes; 0 for a type that glTF does not have. */
size_t lr_gltf_component_size(int component_type);
bool lr_gltf_is_unsigned(int component_type);

/* One component of an unsigned type. */
uint32_t lr_gltf_read_integer(const lr_gltf_elements *elements, size_t element, int component);
/* One component of any type. */
float lr_gltf_read_float(const lr_gltf_elements *elements, size_t element, int component);
/* The first `width` components of the `count` elements that `order` lists, or with NULL of the
 * first `count`. */
void lr_gltf_read_floats(const lr_gltf_elements *elements, const uint32_t *order, size_t count,
                         int width, float *floats);

#endif
