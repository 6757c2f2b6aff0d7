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

/* Triangles `first` up to, but not including, `end`. */
typedef struct {
    uint32_t group, first, end;
} lr_smoothing_run;

/* A named object of the file. It runs up to the next part, and may be empty. */
typedef struct {
    char *name;
    size_t first_triangle;
} lr_part;

/* Starts as {0}. */
typedef struct {
    lr_floats values[LR_ATTRIBUTE_COUNT];
    size_t counts[LR_ATTRIBUTE_COUNT];
    double origin[3]; /* positions are stored relative to it */
    lr_floats colors; /* negative for a vertex without one */
    lr_indices indices[LR_ATTRIBUTE_COUNT], triangle_materials;
    LR_ARRAY(lr_material *) materials; /* owned; NULL is the default material */
    lr_indices polygon;                /* scratch */
    LR_ARRAY(lr_smoothing_run) smoothing_runs;
    LR_ARRAY(lr_part) parts; /* stay here when the mesh is made */

    /* Set by the reader. */
    uint32_t smoothing_group; /* of the faces that follow; 0: none */
    bool has_lines;           /* or curves: the file is then no point cloud */
    bool bump_in_uv_units;    /* bump distances are shares of their map's width, not lengths */
} lr_builder;

/* ---- Collecting: builder.c ---- */

/* A uv has two values. A position must be finite; any other that is not becomes zero. */
bool lr_builder_add(lr_builder *builder, lr_attribute attribute, const double *values,
                    lr_error *error);
/* Colours the last position. */
bool lr_builder_add_color(lr_builder *builder, lr_vec3 color, lr_error *error);
/* Gives the positions that lack a colour a negative one. */
bool lr_builder_pad_colors(lr_builder *builder, lr_error *error);
/* Makes sRGB colours linear. They run up to 1, or else, if any reaches 2, up to 255. */
void lr_builder_decode_colors(lr_builder *builder);
/* The corners, three or more, must refer to what has been added. */
bool lr_builder_add_face(lr_builder *builder, const lr_corner *corners, size_t count,
                         uint32_t material, lr_error *error);
/* The faces that follow belong to a part of this name, which is copied. */
bool lr_builder_begin_part(lr_builder *builder, const char *name, lr_error *error);
void lr_builder_drop_parts(lr_builder *builder);
/* Applies `up` and `fit`. What no face uses does not count toward the size, unless there are no
 * faces. */
bool lr_builder_place(lr_builder *builder, const lr_model_options *options, lr_error *error);
void lr_builder_free(lr_builder *builder);

/* Refuses more of something than LR_MAX_PRIMITIVES. */
bool lr_check_model_size(const char *things, size_t count, lr_error *error);
/* "vertex", "texture coordinate" or "normal". */
const char *lr_attribute_name(lr_attribute attribute);

/* ---- The result: builder_mesh.c and builder_points.c ---- */

/* Hands the arrays to a new mesh. */
lr_mesh *lr_builder_finish(lr_builder *builder, const lr_model_options *options, lr_error *error);

bool lr_builder_is_point_cloud(const lr_builder *builder);
/* A sphere for each point, with its centre relative to `origin`. */
lr_spheres *lr_builder_finish_points(lr_builder *builder, const lr_model_options *options,
                                     lr_vec3 *origin, lr_error *error);

#endif
