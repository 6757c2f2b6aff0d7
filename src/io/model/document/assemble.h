/* From a posed document's primitives to meshes and sphere sets. */
#ifndef LR_IO_MODEL_ASSEMBLE_H
#define LR_IO_MODEL_ASSEMBLE_H

#include "io/model/document/piece.h"

typedef LR_ARRAY(lr_doc_piece) lr_doc_pieces;

/* Appends the node's primitives: those with triangles or, if `points`, those without. */
bool lr_doc_add_pieces(lr_doc_pieces *pieces, const lr_doc *doc, const lr_doc_pose *pose,
                       const lr_doc_node *node, const lr_transform *transform, bool points,
                       lr_error *error);

/* One mesh of the pieces' triangles, `origin` away from where they are. */
lr_mesh *lr_doc_make_mesh(const lr_doc *doc, const lr_doc_pieces *pieces, lr_vec3 origin,
                          const lr_model_options *options, lr_error *error);
/* A mesh that lr_doc_make_mesh made of the same primitives, with the pieces' vertices. */
lr_mesh *lr_doc_deform_mesh(const lr_mesh *mesh, const lr_doc_pieces *pieces, lr_error *error);
/* One set of spheres at the pieces' points, as lr_builder_finish_points makes it. */
lr_spheres *lr_doc_make_points(const lr_doc_pieces *pieces, double radius, lr_vec3 *origin,
                               lr_error *error);

#endif
