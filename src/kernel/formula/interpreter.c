#include "kernel/formula/interpreter.h"

/* The baseline interpreters are large, and formula/evaluate.c has them already. */
#if LANES == LANES_baseline
#define interpret_values lr_formula_evaluate
#define interpret_intervals lr_formula_bound
#else
#include "formula/vector/bounds.h"
#include "formula/vector/values.h"
#endif

void evaluate_formula(const lr_formula *formula, const float *const *inputs, float *const *outputs,
                      size_t count)
{
    interpret_values(formula, inputs, outputs, count);
}

void bound_formula(const lr_formula *formula, const lr_intervals *inputs,
                   const lr_intervals *outputs, size_t count)
{
    interpret_intervals(formula, inputs, outputs, count);
}
