/* Implicit solids, as the rest of the core sees them. */
#ifndef LR_SCENE_IMPLICIT_H
#define LR_SCENE_IMPLICIT_H

#include "luaray/implicit.h"
#include "scene/bulk.h"

/* The box cut into 2^depth cells a side, x fastest. A cell holds 0 if the surface may cross it, and
 * k + 1 if the whole aligned block of 2^k cells a side around it is clear of the surface. */
typedef struct {
    uint8_t *cells; /* with room to load four bytes from the last */
    int depth;
} lr_clearance;

struct lr_implicit {
    lr_bulk bulk; /* its bounds are those of the cells that may hold any of the solid */
    lr_implicit_def def;
    lr_formula *slope, *gradient, *nearest_edge; /* see formula/derive.h */
    lr_clearance clearance;
    float precision; /* hits are found to within this length: a few floats' steps in the box */
};

/* Fills in the clearance and the bounds, by subdividing with interval arithmetic. */
bool lr_implicit_find_clearance(lr_implicit *implicit, lr_error *error);

#endif
