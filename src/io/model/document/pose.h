/* A document at one moment of its animations. */
#ifndef LR_IO_MODEL_POSE_H
#define LR_IO_MODEL_POSE_H

#include "io/model/document/document.h"

typedef struct {
    lr_transform root;              /* from the file's space to the scene's */
    double (*trs)[LR_DOC_TRS_SIZE]; /* for each node */
    float *weights;                 /* as the document's */
    lr_transform *to_world;         /* for each placement */
    lr_transform *joints;           /* as the document's: from a mesh's space to the scene's */
} lr_doc_pose;

/* Makes the rest pose, with the identity as its root. Free it even if this fails. */
bool lr_doc_pose_init(lr_doc_pose *pose, const lr_doc *doc, lr_error *error);
void lr_doc_pose_free(lr_doc_pose *pose);
/* Plays `count` animations at once, the later over the earlier; none gives the rest pose. */
void lr_doc_pose_at(lr_doc_pose *pose, const lr_doc *doc, double time, const size_t *animations,
                    size_t count);

/* A primitive, and what moves its vertices. */
typedef struct {
    const lr_doc_primitive *primitive;
    const float *weights; /* of its morph targets */
    size_t weight_count;
    const lr_transform *joints; /* if not NULL, they stand in for the transform */
    lr_transform transform;
} lr_doc_piece;

/* One of a node's primitives in this pose. It stays valid as the pose changes, but for its
 * transform. */
lr_doc_piece lr_doc_piece_of(const lr_doc *doc, const lr_doc_pose *pose, const lr_doc_node *node,
                             size_t primitive, const lr_transform *transform);
lr_vec3 lr_doc_piece_position(const lr_doc_piece *piece, size_t vertex);
/* Writes the posed positions, normals and tangents to those of `arrays` that are not NULL. What the
 * primitive lacks is zero. */
void lr_doc_piece_write(const lr_doc_piece *piece, float *const arrays[LR_DOC_POSED_ARRAYS]);
/* Whether posing turns its faces inside out. */
bool lr_doc_piece_is_mirrored(const lr_doc_piece *piece);

#endif
