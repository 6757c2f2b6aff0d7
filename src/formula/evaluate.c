/* Running formulas outside the kernel. This is the baseline code on every CPU, so that what is
 * built from the results does not depend on the machine. */
#include "formula/vector/bounds.h"
#include "formula/vector/values.h"

void lr_formula_evaluate(const lr_formula *formula, const float *const *inputs,
                         float *const *outputs, size_t count)
{
    interpret_values(formula, inputs, outputs, count);
}

void lr_formula_bound(const lr_formula *formula, const lr_intervals *inputs,
                      const lr_intervals *outputs, size_t count)
{
    interpret_intervals(formula, inputs, outputs, count);
}
