/* Collects a model's geometry in the very arrays that its mesh will keep. An optional array costs
 * nothing until the file first needs it. */
#ifndef LR_IO_MODEL_BUILDER_H
#define LR_IO_MODEL_BUILDER_H

#include "base/memory.h"

typedef LR_ARRAY(float) lr_floats;
typedef LR_ARRAY(uint32_t) lr_indices;

typedef enum { LR_POSITION, LR_UV, LR_NORMAL, LR_ATTRIBUTE_COUNT } lr_attribute;

/* Indices from 0; LR_NO_INDEX for no uv or no normal. */
typedef struct {
    uint32_t index[LR_ATTRIBUTE_COUNT];
} lr_corner;

/* Starts as {0}. */
typedef struct {
    lr_floats values[LR_ATTRIBUTE_COUNT];
    size_t counts[LR_ATTRIBUTE_COUNT];
    lr_floats colors; /* negative for a vertex without one */
    lr_indices indices[LR_ATTRIBUTE_COUNT], triangle_materials;
    LR_ARRAY(lr_material *) materials; /* owned; NULL is the default material */
    lr_indices polygon;                /* scratch */
} lr_builder;

/* A uv has two values. A position must be finite; any other that is not becomes zero. */
bool lr_builder_add(lr_builder *builder, lr_attribute attribute, const double *values,
                    lr_error *error);
/* Colours the last position. */
bool lr_builder_add_color(lr_builder *builder, lr_vec3 color, lr_error *error);
/* The corners, three or more, must refer to what has been added. */
bool lr_builder_add_face(lr_builder *builder, const lr_corner *corners, size_t count,
                         uint32_t material, lr_error *error);
/* Hands the arrays to a new mesh. */
lr_mesh *lr_builder_finish(lr_builder *builder, const lr_model_options *options, lr_error *error);
void lr_builder_free(lr_builder *builder);

/* Refuses more of something than LR_MAX_PRIMITIVES. */
bool lr_check_model_size(const char *things, size_t count, lr_error *error);
/* "vertex", "texture coordinate" or "normal". */
const char *lr_attribute_name(lr_attribute attribute);

#endif
