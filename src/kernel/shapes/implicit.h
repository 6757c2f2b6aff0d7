/* Implicit solids, for the kernel's other shapes to build on. All is in the solid's own space. */
#ifndef LR_KERNEL_SHAPES_IMPLICIT_H
#define LR_KERNEL_SHAPES_IMPLICIT_H

#include "kernel/formula/march.h"
#include "kernel/shapes/shape.h"

/* Whether the solid holds each point. */
vm implicit_contains(const lr_implicit *implicit, v3 point) PER_ISA(implicit_contains);
/* The shape_class's `surface`, which ignores the query's geometry. */
void implicit_surface(const lr_implicit *implicit, const surface_query *query, surface *found)
    PER_ISA(implicit_surface);

#endif
