/* The interpreter of values. The kernel compiles it for each instruction set, and the rest of the
 * core for the baseline. */
#ifndef LR_FORMULA_VECTOR_VALUES_H
#define LR_FORMULA_VECTOR_VALUES_H

#include "formula/vector/patterns.h"
#include "formula/vector/registers.h"

/* A register's vectors, or with a step of 0 one constant for all. */
typedef struct {
    const vf *at;
    size_t step;
} value_run;

INLINE value_run values_of(const register_file *file, lr_operand operand, vf *constant)
{
    if (operand.index != LR_NO_INDEX)
        return (value_run){(const vf *)file->memory + operand.index * file->length, 1};
    *constant = vsplat(operand.constant);
    return (value_run){constant, 0};
}

static void run_pattern(const lr_instruction *instruction, const register_file *file,
                        const value_run from[3], size_t count)
{
    int result_count = lr_result_count(instruction->operation.op);
    for (size_t i = 0; i < count; i++) {
        vf point[3], results[LR_MAX_RESULTS];
        UNROLLED for (int axis = 0; axis < 3; axis++) point[axis] =
            from[axis].at[i * from[axis].step];
        pattern_at(&instruction->operation, point, results);
        for (int j = 0; j < result_count; j++)
            ((vf *)file->memory)[instruction->results[j] * file->length + i] = results[j];
    }
}

/* The compiler drops the loads of arguments that an expression does not use. */
#define EACH_VALUE(expression)                                                                     \
    _Pragma("GCC unroll 2") for (size_t i = 0; i < count; i++)                                     \
    {                                                                                              \
        __attribute__((unused)) vf a = first.at[i * first.step], b = second.at[i * second.step],   \
                                   c = third.at[i * third.step];                                   \
        out[i] = (expression);                                                                     \
    }                                                                                              \
    return

static void run_on_values(const lr_instruction *instruction, const register_file *file,
                          size_t count)
{
    vf constants[3], *out = (vf *)file->memory + instruction->results[0] * file->length;
    value_run first = values_of(file, instruction->arguments[0], &constants[0]);
    value_run second = values_of(file, instruction->arguments[1], &constants[1]);
    value_run third = values_of(file, instruction->arguments[2], &constants[2]);
    switch (instruction->operation.op) {
    case LR_OP_ADD:
        EACH_VALUE(a + b);
    case LR_OP_SUB:
        EACH_VALUE(a - b);
    case LR_OP_MUL:
        EACH_VALUE(a * b);
    case LR_OP_DIV:
        EACH_VALUE(a / b);
    case LR_OP_MUL_ADD:
        EACH_VALUE(vfma(a, b, c));
    case LR_OP_NEGATE:
        EACH_VALUE(-a);
    case LR_OP_ABS:
        EACH_VALUE(vabs(a));
    case LR_OP_MIN:
        EACH_VALUE(vleast(a, b));
    case LR_OP_MAX:
        EACH_VALUE(vgreatest(a, b));
    case LR_OP_FLOOR:
        EACH_VALUE(vround_down(a));
    case LR_OP_FRACT:
        EACH_VALUE(a - vround_down(a));
    case LR_OP_SQUARE:
        EACH_VALUE(a * a);
    case LR_OP_SQRT:
        EACH_VALUE(vsqrt(a));
    case LR_OP_POW:
        EACH_VALUE(power(a, b));
    case LR_OP_EXP:
        EACH_VALUE(exponential(a));
    case LR_OP_LOG:
        EACH_VALUE(logarithm(a));
    case LR_OP_SIN:
        EACH_VALUE(sine(a));
    case LR_OP_COS:
        EACH_VALUE(cosine(a));
    case LR_OP_ATAN2:
        EACH_VALUE(angle_of(a, b));
    case LR_OP_SELECT:
        EACH_VALUE(vselect(vpositive(a), b, c));
    case LR_OP_MIX:
        EACH_VALUE(mixed(a, b, c));
    case LR_OP_EASE:
        EACH_VALUE(eased(a));
    case LR_OP_SMOOTH_MIN:
        EACH_VALUE(smooth_least(a, b, c));
    case LR_OP_JUMP:
        EACH_VALUE(vsplat(0));
    default:
        run_pattern(instruction, file, (value_run[]){first, second, third}, count);
    }
}

/* See lr_formula_evaluate. */
static void interpret_values(const lr_formula *formula, const float *const *inputs,
                             float *const *outputs, size_t count)
{
    register_file file;
    open_registers(&file, formula, sizeof(vf));
    const lr_instruction *end = formula->instructions + formula->instruction_count;
    for (size_t done = 0; done < count; done += file.length * LANES) {
        size_t left = count - done, vectors = (left + LANES - 1) / LANES;
        vectors = vectors < file.length ? vectors : file.length;
        for (const lr_instruction *next = formula->instructions; next < end; next++) {
            if (next->operation.op != LR_OP_INPUT) {
                run_on_values(next, &file, vectors);
                continue;
            }
            const float *input = inputs[next->operation.variant] + done;
            vf *out = (vf *)file.memory + next->results[0] * file.length;
            for (size_t i = 0; i < vectors; i++)
                out[i] = load_some(input + i * LANES, left - i * LANES);
        }
        for (size_t j = 0; j < formula->output_count; j++) {
            vf constant;
            value_run result = values_of(&file, formula->outputs[j], &constant);
            for (size_t i = 0; i < vectors; i++)
                store_some(outputs[j] + done + i * LANES, left - i * LANES,
                           result.at[i * result.step]);
        }
    }
    close_registers(&file, formula);
}

#endif
