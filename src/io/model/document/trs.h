/* Transforms as a translation, a rotation and a scale, laid out as in lr_doc_node. */
#ifndef LR_IO_MODEL_TRS_H
#define LR_IO_MODEL_TRS_H

#include "base/transform.h"

/* The quaternion may have any length; one of 0 does not turn. */
lr_transform lr_trs_to_transform(const double *trs);
/* Shear is lost. */
void lr_trs_from_transform(const lr_transform *transform, double *trs);
/* Turns quaternion `a` toward `b` at an even rate, the short way round. */
void lr_slerp(const float *a, const float *b, double t, double *result);

/* Files scale a node by 0 to flatten it or to hide it, but a shape's transform needs an inverse.
 * This gives such a transform a trace of thickness, and leaves any other alone. */
lr_transform lr_make_invertible(const lr_transform *transform);

#endif
