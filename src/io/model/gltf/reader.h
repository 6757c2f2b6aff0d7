/* The parts of reading a glTF into a document. Errors name the part of the JSON, not the file. */
#ifndef LR_IO_MODEL_GLTF_READER_H
#define LR_IO_MODEL_GLTF_READER_H

#include "base/error.h"
#include "base/vec3.h"
#include "io/model/assets.h"
#include "io/model/document/document.h"
#include "io/model/gltf/elements.h"
#include "io/model/gltf/schema.h"

typedef struct {
    const unsigned char *bytes;
    size_t size;
} lr_gltf_bytes;

/* Which of a primitive's TEXCOORD_n become a mesh's uvs and uvs2. */
typedef struct {
    int sets[2];
    int count;
} lr_gltf_uv_sets;

typedef struct {
    const lr_gltf_json *json;
    lr_gltf_bytes binary; /* a GLB's own buffer */
    lr_assets *assets;
    lr_doc *doc;
    lr_error *error;
    /* One for each item of the JSON, filled when first needed. */
    lr_buffer *buffers, *views, *accessors; /* loaded; decompressed; no longer sparse */
    lr_bitmap **images;
    lr_gltf_uv_sets *uv_sets; /* for each material, and last for the default */
} lr_gltf_reader;

#define lr_gltf_fail(reader, ...) lr_fail((reader)->error, LR_ERROR_FORMAT, __VA_ARGS__)
#define lr_gltf_fail_in(reader, list, index)                                                       \
    lr_fail_within((reader)->error, "%s[%zu]: ", list, (size_t)(index))
#define lr_gltf_warn(reader, format, ...)                                                          \
    lr_assets_warn((reader)->assets, "%s: " format, (reader)->assets->model_path, __VA_ARGS__)

static inline bool lr_gltf_check_index(lr_gltf_reader *reader, const char *noun, int index,
                                       size_t count)
{
    return (index >= 0 && (size_t)index < count) ||
           lr_gltf_fail(reader, "%s %d is out of range; there are %zu", noun, index, count);
}

static inline double lr_gltf_number(const lr_gltf_value *object, const char *key, double otherwise)
{
    return lr_gltf_to_number(lr_gltf_member(object, key), otherwise);
}

static inline int lr_gltf_integer(const lr_gltf_value *object, const char *key, int otherwise)
{
    return (int)lr_clamp(lr_gltf_number(object, key, otherwise), INT32_MIN, INT32_MAX);
}

static inline const char *lr_gltf_text(const lr_gltf_value *object, const char *key)
{
    return lr_gltf_to_text(lr_gltf_member(object, key), "");
}

/* A list of up to three numbers. */
static inline lr_vec3 lr_gltf_vector(const lr_gltf_value *object, const char *key, double otherwise)
{
    const lr_gltf_value *list = lr_gltf_member(object, key);
    return (lr_vec3){lr_gltf_to_number(lr_gltf_item(list, 0), otherwise),
                     lr_gltf_to_number(lr_gltf_item(list, 1), otherwise),
                     lr_gltf_to_number(lr_gltf_item(list, 2), otherwise)};
}

/* ---- buffers.c ---- */

/* The bytes of a data URI, or of the file that any other names. */
bool lr_gltf_load_uri(const char *model_path, const char *uri, const char *noun,
                      lr_buffer *contents, lr_error *error);
bool lr_gltf_view_bytes(lr_gltf_reader *reader, int view, lr_gltf_bytes *bytes);

/* ---- accessors.c ---- */

#define LR_GLTF_ANY_COUNT SIZE_MAX

/* The accessor must have `count` elements, of `width` or more components. */
bool lr_gltf_elements_of(lr_gltf_reader *reader, int accessor, size_t count, int width,
                         lr_gltf_elements *elements);
bool lr_gltf_check_elements(lr_gltf_reader *reader, const lr_gltf_elements *elements, size_t count,
                            int width);

/* ---- textures.c. `info` is one of a material's references to a texture, or NULL. ---- */

/* Marks the image that `info` shows in `wanted`. */
bool lr_gltf_want_image(lr_gltf_reader *reader, const lr_gltf_value *info, bool *wanted);
/* Decodes the marked images in parallel. One that is missing or damaged gives a warning. */
bool lr_gltf_load_images(lr_gltf_reader *reader, const bool *wanted);
int lr_gltf_uv_set_of(const lr_gltf_value *info);
/* Once its image is loaded. The source is NULL if there is none. */
lr_texture_def lr_gltf_texture_of(const lr_gltf_reader *reader, const lr_gltf_value *info,
                                  const lr_gltf_uv_sets *uv_sets);

/* ---- Each adds its part to the document, in this order. ---- */

bool lr_gltf_read_nodes(lr_gltf_reader *reader); /* and skins, cameras and lights */
bool lr_gltf_read_animations(lr_gltf_reader *reader);
/* `shown` tells for each mesh whether the scene has it. The default material goes last. */
bool lr_gltf_read_materials(lr_gltf_reader *reader, const bool *shown);
bool lr_gltf_read_meshes(lr_gltf_reader *reader, const bool *shown);
/* Makes the material of a cartoon's outline black and unlit, which lets light through. */
bool lr_gltf_mark_outlines(lr_gltf_reader *reader);

#endif
