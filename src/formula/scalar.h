/* One operation on plain numbers. */
#ifndef LR_FORMULA_SCALAR_H
#define LR_FORMULA_SCALAR_H

#include "formula/graph.h"

/* Arithmetic is in doubles, as Lua's is. Patterns run the kernel's own code, in floats. */
void lr_compute(lr_operation operation, const double arguments[3], double *results);

#endif
