/* Blending the transforms of something that turns. Two transforms do not say about which point it
 * turned, so that is guessed from its size and place. */
#ifndef LR_BASE_PIVOT_H
#define LR_BASE_PIVOT_H

#include "base/transform.h"

/* A ball that holds the thing, before it is transformed. */
typedef struct {
    lr_vec3 center;
    double radius;
} lr_bounding_ball;

lr_bounding_ball lr_ball_around(lr_bounds bounds);
/* Like lr_transform_blend, which moves the origin along a straight line. Here that may instead be
 * the thing's centre, or a hinge within it, so that a wheel spins in place wherever it stands. */
lr_transform lr_blend_about(const lr_transform *a, const lr_transform *b, double t,
                            lr_bounding_ball thing);

#endif
