/* Moving a primitive's vertices by morph targets, and then by a skin or a transform. */
#ifndef LR_IO_MODEL_PIECE_H
#define LR_IO_MODEL_PIECE_H

#include "io/model/document/pose.h"

/* A primitive, and what moves its vertices. */
typedef struct {
    const lr_doc_primitive *primitive;
    const float *weights; /* of its morph targets */
    size_t weight_count;
    const lr_joint_matrix *joints; /* if not NULL, they stand in for the transform */
    lr_transform transform;
} lr_doc_piece;

/* One of a node's primitives in this pose. */
lr_doc_piece lr_doc_piece_of(const lr_doc *doc, const lr_doc_pose *pose, const lr_doc_node *node,
                             size_t primitive, const lr_transform *transform);
lr_vec3 lr_doc_piece_position(const lr_doc_piece *piece, size_t vertex);
/* Writes the posed positions, normals and tangents to those of `arrays` that are not NULL. What the
 * primitive lacks is zero. */
void lr_doc_piece_write(const lr_doc_piece *piece, float *const arrays[LR_DOC_POSED_ARRAYS]);
/* Whether posing turns its faces inside out. */
bool lr_doc_piece_is_mirrored(const lr_doc_piece *piece);

#endif
