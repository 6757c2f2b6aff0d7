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

/* The inverse transpose times the determinant. It exists even for a transform that flattens. */
static inline lr_transform lr_cofactors(const lr_transform *transform)
{
    lr_vec3 x = lr_transform_column(transform, 0), y = lr_transform_column(transform, 1);
    lr_vec3 z = lr_transform_column(transform, 2);
    lr_vec3 a = vec3_cross(y, z), b = vec3_cross(z, x), c = vec3_cross(x, y);
    return (lr_transform){{{a.x, b.x, c.x, 0}, {a.y, b.y, c.y, 0}, {a.z, b.z, c.z, 0}}};
}

/* Files scale a node by 0 to flatten it or to hide it, but a shape's transform needs an inverse.
 * This gives such a transform a trace of thickness, and leaves any other alone. */
lr_transform lr_make_invertible(const lr_transform *transform);

#endif
