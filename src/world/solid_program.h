/* A solid as the kernel reads it: a tree of unions and intersections, whose leaves are its parts.
 * A hit's primitive is the number of the part whose face it is. */
#ifndef LR_WORLD_SOLID_PROGRAM_H
#define LR_WORLD_SOLID_PROGRAM_H

#include "world/world.h"

typedef struct {
    lr_geometry shape; /* the unit shape */
    bool is_cavity;
    const lr_matrix *positions; /* from the unit shape, spread evenly over the shutter */
    uint32_t segments;
    lr_matrix inverse_t; /* of the first position, as inverse_transpose gives it */
    lr_bounds bounds;    /* of its faces, in the geometry's space */
} lr_solid_part;

typedef struct {
    uint32_t end;  /* the steps below it follow it, up to here */
    uint32_t part; /* LR_NO_INDEX for an operation */
    bool is_union, is_negated;
    bool has_box; /* which holds all of it, before it is negated */
    float min[3], max[3];
} lr_solid_step;

typedef struct {
    const lr_solid_step *steps;
    const lr_solid_part *parts;
    float center[3]; /* positions and boxes are measured from here, to keep them precise */
    float tolerance; /* faces this close along a ray are one face, or none */
    float error;     /* how far apart rounding may put faces that coincide */
    bool has_implicit;
} lr_solid_program;

#endif
