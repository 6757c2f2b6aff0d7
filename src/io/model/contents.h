/* Reading a model file of any format, for lr_model_load and lr_scene_file_load. */
#ifndef LR_IO_MODEL_CONTENTS_H
#define LR_IO_MODEL_CONTENTS_H

#include "io/model/builder.h"
#include "io/model/document/pose.h"

/* OBJ, PLY and STL fill the builder. The formats that have nodes fill the document. */
typedef struct {
    lr_model_options options; /* checked */
    bool has_nodes;
    lr_builder builder;
    lr_doc doc;
    lr_doc_pose pose; /* at rest, with `up` and `fit` applied */
} lr_model_contents;

/* Makes a handle of the contents, and may take them over. Its errors need not name the file. */
typedef void *lr_model_maker(lr_model_contents *contents, lr_error *error);

/* Reads a file, with its animations if `structured`, and returns what `make` makes of it. */
void *lr_model_read(const char *path, const lr_model_options *options, bool structured,
                    lr_model_maker *make, lr_error *error);

/* One mesh of it all. */
lr_mesh *lr_model_make_mesh(lr_model_contents *contents, lr_error *error);
/* An object of that mesh, or of the spheres of a point cloud. */
lr_object *lr_model_make_object(lr_model_contents *contents, lr_error *error);

#endif
