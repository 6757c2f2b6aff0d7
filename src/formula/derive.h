/* Derivatives. Each is a formula of its own, which carries dual numbers through the original, so it
 * can be evaluated and bounded like any other. A colour counts as the mean of its channels. */
#ifndef LR_FORMULA_DERIVE_H
#define LR_FORMULA_DERIVE_H

#include "formula/program.h"

/* The input of a slope that says how fast `input` changes. */
#define LR_RATE_OF(input) (LR_INPUT_COUNT + (input))
enum { LR_SLOPE_INPUT_COUNT = 2 * LR_INPUT_COUNT };

/* Two outputs: the value, and how fast it changes. Bounds on the second are infinite over a box in
 * which the value may jump. */
lr_formula *lr_formula_slope(const lr_formula *formula, lr_error *error);
/* Four outputs: the value, and its derivatives along the point's x, y and z. */
lr_formula *lr_formula_gradient(const lr_formula *formula, lr_error *error);
/* Four outputs: about how far the point is from the nearest place where the formula jumps or turns
 * into a NaN (infinite if there is none), and a vector across that place, of either sign. */
lr_formula *lr_formula_nearest_edge(const lr_formula *formula, lr_error *error);

#endif
