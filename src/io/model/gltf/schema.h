/* A glTF's JSON as tinygltf reads it, for C. Names and defaults are the specification's. An index
 * is -1 where the file gives none, and nothing here has been checked. */
#ifndef LR_IO_MODEL_GLTF_SCHEMA_H
#define LR_IO_MODEL_GLTF_SCHEMA_H

#include "luaray.h"

#define LR_GLTF_LIST(type)                                                                         \
    struct {                                                                                       \
        const type *items;                                                                         \
        size_t count;                                                                              \
    }

/* What has no fixed layout, such as extensions. The functions below take and pass on NULL. */
typedef struct lr_gltf_value lr_gltf_value;

typedef LR_GLTF_LIST(double) lr_gltf_numbers;
typedef LR_GLTF_LIST(int) lr_gltf_indices;

typedef struct {
    const char *uri;
    double length;
} lr_gltf_buffer;

typedef struct {
    int buffer;
    size_t offset, length, stride;
    const lr_gltf_value *extensions;
} lr_gltf_view;

typedef struct {
    int view;
    size_t offset, count;
    int component_type, width;
    bool normalized;
    struct {
        int count; /* 0: not sparse */
        int index_view, index_offset, index_type, value_view, value_offset;
    } sparse;
} lr_gltf_accessor;

typedef struct {
    const lr_gltf_value *attributes; /* from names to accessors, with "indices" among them */
    const lr_gltf_value *targets;    /* a list of the same */
    int material, mode;
    const lr_gltf_value *extensions;
} lr_gltf_primitive;

typedef struct {
    const char *name;
    LR_GLTF_LIST(lr_gltf_primitive) primitives;
    lr_gltf_numbers weights;
} lr_gltf_mesh;

typedef struct {
    const char *name;
    int mesh, skin, camera;
    lr_gltf_indices children;
    lr_gltf_numbers matrix, translation, rotation, scale, weights;
    const lr_gltf_value *extensions;
} lr_gltf_node;

typedef struct {
    const char *name, *alpha_mode;
    lr_gltf_numbers color, emission;
    double metallic, roughness, alpha_cutoff, normal_scale;
    bool double_sided;
    const lr_gltf_value *textures; /* "baseColorTexture" and the others, as in the file */
    const lr_gltf_value *extensions;
} lr_gltf_material;

typedef struct {
    int source, sampler;
    const lr_gltf_value *extensions;
} lr_gltf_texture;

typedef struct {
    int filter, wrap_s, wrap_t;
} lr_gltf_sampler;

typedef struct {
    const char *uri;
    int view;
} lr_gltf_image;

typedef struct {
    int inverse_binds;
    lr_gltf_indices joints;
} lr_gltf_skin;

typedef struct {
    const char *name;
    bool orthographic;
    double yfov, aspect, xmag, ymag;
} lr_gltf_camera;

typedef struct {
    int node, sampler;
    const char *path;
} lr_gltf_channel;

typedef struct {
    int input, output;
    const char *interpolation;
} lr_gltf_curve;

typedef struct {
    const char *name;
    LR_GLTF_LIST(lr_gltf_channel) channels;
    LR_GLTF_LIST(lr_gltf_curve) samplers;
} lr_gltf_animation;

typedef const char *lr_gltf_name;
typedef LR_GLTF_LIST(lr_gltf_name) lr_gltf_names;

typedef struct {
    const char *generator;
    const char *complaints; /* about parts that tinygltf left out; one a line */
    int scene;
    lr_gltf_names extensions_used, extensions_required;
    const lr_gltf_value *extensions;
    LR_GLTF_LIST(lr_gltf_buffer) buffers;
    LR_GLTF_LIST(lr_gltf_view) views;
    LR_GLTF_LIST(lr_gltf_accessor) accessors;
    LR_GLTF_LIST(lr_gltf_mesh) meshes;
    LR_GLTF_LIST(lr_gltf_node) nodes;
    LR_GLTF_LIST(lr_gltf_indices) scenes;
    LR_GLTF_LIST(lr_gltf_material) materials;
    LR_GLTF_LIST(lr_gltf_texture) textures;
    LR_GLTF_LIST(lr_gltf_sampler) samplers;
    LR_GLTF_LIST(lr_gltf_image) images;
    LR_GLTF_LIST(lr_gltf_skin) skins;
    LR_GLTF_LIST(lr_gltf_camera) cameras;
    LR_GLTF_LIST(lr_gltf_animation) animations;
} lr_gltf_json;

/* Opens no file. `version_one` tells that it failed because the text is glTF 1.0. */
lr_gltf_json *lr_gltf_parse(const char *text, size_t size, bool *version_one, lr_error *error);
void lr_gltf_free(lr_gltf_json *json);

const lr_gltf_value *lr_gltf_member(const lr_gltf_value *object, const char *key);
size_t lr_gltf_length(const lr_gltf_value *array);
const lr_gltf_value *lr_gltf_item(const lr_gltf_value *array, size_t index);
/* These two give `otherwise` for a value of another type. */
double lr_gltf_to_number(const lr_gltf_value *value, double otherwise);
const char *lr_gltf_to_text(const lr_gltf_value *value, const char *otherwise);

#endif
