#include "kernel/formula/interpreter.h"

#include "formula/vector/bounds.h"
#include "formula/vector/values.h"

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
