/* Shapes made from formulas. Part of luaray.h. */
#ifndef LUARAY_IMPLICIT_H
#define LUARAY_IMPLICIT_H

#include "formula.h"

/* A handle that never changes. */
typedef struct lr_implicit lr_implicit;

/* The solid where a formula is negative, cut off by a box. */
typedef struct {
    lr_formula *formula; /* from the point alone to one number */
    lr_vec3 min, max;
    bool distance; /* promises that the formula never exceeds the distance to the surface */
} lr_implicit_def;

lr_implicit_def lr_implicit_defaults(void);
lr_implicit *lr_implicit_create(const lr_implicit_def *def, lr_error *error);
const lr_implicit_def *lr_implicit_definition(const lr_implicit *implicit);

#define LR_MAX_HEIGHTFIELD_RESOLUTION 7000

/* A smooth mesh over a rectangle of x and z. Its u runs along x, and its v toward -z, so that an
 * image lies as a map does. Give a formula or a texture. */
typedef struct {
    lr_formula *formula; /* gives y at the point (x, 0, z) */
    lr_texture *texture; /* 0 is at min.y, and 1 at max.y or, if those are equal, 1 higher */
    lr_vec3 min, max;
    int resolution; /* cells along each side */
} lr_heightfield_def;

lr_heightfield_def lr_heightfield_defaults(void);
lr_mesh *lr_heightfield_create(const lr_heightfield_def *def, lr_error *error);

#endif
