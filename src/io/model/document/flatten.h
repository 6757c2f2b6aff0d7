/* A posed document as a whole: its size, its place, and one shape of it all. */
#ifndef LR_IO_MODEL_FLATTEN_H
#define LR_IO_MODEL_FLATTEN_H

#include "io/model/document/pose.h"

/* How much the scene shows, with each placement and instance counted. */
typedef struct {
    size_t meshes, vertices, triangles, points; /* the vertices are the triangles' */
} lr_doc_totals;

lr_doc_totals lr_doc_count(const lr_doc *doc);
/* Of the triangles or, if there are none, of the points. */
bool lr_doc_bounds(const lr_doc *doc, const lr_doc_pose *pose, lr_bounds *bounds, lr_error *error);
/* Applies `up` and `fit` to the root of a rest pose, and scales absorption to match. */
bool lr_doc_stand(lr_doc *doc, lr_doc_pose *pose, const lr_model_options *options, lr_error *error);

/* This may move the pose's root. */
lr_mesh *lr_doc_flatten(const lr_doc *doc, lr_doc_pose *pose, const lr_model_options *options,
                        lr_error *error);
lr_spheres *lr_doc_flatten_points(const lr_doc *doc, const lr_doc_pose *pose, double radius,
                                  lr_vec3 *origin, lr_error *error);

#endif
