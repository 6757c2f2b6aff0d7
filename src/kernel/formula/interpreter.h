/* Running formulas in the kernel.
 *
 * Each instruction is decoded once a call, so gather the points of a whole list first: a call for
 * one vector costs several times as much a point as one for 128 or more. Arrays need no
 * alignment or padding, though a count that is a multiple of LANES is a little quicker. A result
 * can be a NaN or infinite. For derivatives, run a formula from formula/derive.h. */
#ifndef LR_KERNEL_FORMULA_INTERPRETER_H
#define LR_KERNEL_FORMULA_INTERPRETER_H

#include "formula/program.h"
#include "kernel/record.h"

/* inputs[i] holds input i (an lr_formula_input) at each of `count` points, and is read only if bit
 * i of formula->inputs is set. Fills formula->output_count arrays, which may be those of the
 * inputs. */
void evaluate_formula(const lr_formula *formula, const float *const *inputs, float *const *outputs,
                      size_t count) PER_ISA(evaluate_formula);
/* The same over boxes; see lr_formula_bound. */
void bound_formula(const lr_formula *formula, const lr_intervals *inputs,
                   const lr_intervals *outputs, size_t count) PER_ISA(bound_formula);

#endif
