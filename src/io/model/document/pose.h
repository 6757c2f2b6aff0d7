/* A document at one moment of its animations. */
#ifndef LR_IO_MODEL_POSE_H
#define LR_IO_MODEL_POSE_H

#include "io/model/document/document.h"

typedef float lr_float4 __attribute__((vector_size(16), aligned(4)));

/* A transform as skinning blends it, by columns whose last value is 0. */
typedef struct {
    lr_float4 columns[4];
} lr_joint_matrix;

typedef struct {
    lr_transform root;              /* from the file's space to the scene's */
    double (*trs)[LR_DOC_TRS_SIZE]; /* for each node */
    float *weights;                 /* as the document's */
    lr_transform *to_world;         /* for each placement */
    lr_joint_matrix *joints;        /* as the document's: from a mesh's space to the scene's */
} lr_doc_pose;

/* Makes the rest pose, with the identity as its root. Free it even if this fails. */
bool lr_doc_pose_init(lr_doc_pose *pose, const lr_doc *doc, lr_error *error);
void lr_doc_pose_free(lr_doc_pose *pose);
/* Plays `count` animations at once, the later over the earlier; none gives the rest pose. */
void lr_doc_pose_at(lr_doc_pose *pose, const lr_doc *doc, double time, const size_t *animations,
                    size_t count);

#endif
