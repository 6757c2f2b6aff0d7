/* What the core needs of transforms beyond luaray.h. */
#ifndef LR_BASE_TRANSFORM_H
#define LR_BASE_TRANSFORM_H

#include "base/vec3.h"

/* Columns 0 to 2 are the images of the axes, column 3 that of the origin. */
static inline lr_vec3 lr_transform_column(const lr_transform *transform, int column)
{
    return (lr_vec3){transform->m[0][column], transform->m[1][column], transform->m[2][column]};
}

lr_transform lr_transform_from_columns(lr_vec3 x, lr_vec3 y, lr_vec3 z, lr_vec3 origin);
/* A rotation that takes y to the unit vector `up`, then a move to `origin`. */
lr_transform lr_transform_with_up(lr_vec3 up, lr_vec3 origin);
lr_vec3 lr_transform_vector(const lr_transform *transform, lr_vec3 vector);
lr_bounds lr_transform_bounds(const lr_transform *transform, lr_bounds bounds);
double lr_transform_determinant(const lr_transform *transform);
bool lr_transform_equal(const lr_transform *a, const lr_transform *b);
/* The factor by which all lengths grow, or 0 if the transform stretches unevenly. */
double lr_transform_uniform_scale(const lr_transform *transform);

/* Part of the way from a to b. Position and stretch change linearly, and the rotation turns at an
 * even rate the short way round, so that nothing shrinks on the way. */
lr_transform lr_transform_blend(const lr_transform *a, const lr_transform *b, double t);
/* The angle, in radians, through which lr_transform_blend turns. */
double lr_transform_turn(const lr_transform *a, const lr_transform *b);

#endif
