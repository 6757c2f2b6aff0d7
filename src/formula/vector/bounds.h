/* The interpreter of intervals, compiled as that of values is. */
#ifndef LR_FORMULA_VECTOR_BOUNDS_H
#define LR_FORMULA_VECTOR_BOUNDS_H

#include "formula/vector/pattern_intervals.h"
#include "formula/vector/registers.h"

/* A register's intervals, or with a step of 0 one constant for all. */
typedef struct {
    const interval *at;
    size_t step;
} interval_run;

INLINE interval_run intervals_of(const register_file *file, lr_operand operand, interval *constant)
{
    if (operand.index != LR_NO_INDEX)
        return (interval_run){(const interval *)file->memory + operand.index * file->length, 1};
    vf value = vsplat(operand.constant);
    *constant = made_finite(
        (interval){value, value, vsplat_u(isnan(operand.constant) ? LR_NAN_EVERYWHERE : 0)});
    return (interval_run){constant, 0};
}

static void bound_patterns(const lr_instruction *instruction, const register_file *file,
                           const interval_run from[3], size_t count)
{
    int result_count = lr_result_count(instruction->operation.op);
    for (size_t i = 0; i < count; i++) {
        interval box[3], results[LR_MAX_RESULTS];
        UNROLLED for (int axis = 0; axis < 3; axis++) box[axis] =
            from[axis].at[i * from[axis].step];
        bound_pattern(&instruction->operation, box, results);
        for (int j = 0; j < result_count; j++)
            ((interval *)file->memory)[instruction->results[j] * file->length + i] =
                made_finite(results[j]);
    }
}

/* Field by field, because compilers copy whole structs of vectors in narrow pieces. */
INLINE interval load_interval(const interval *from)
{
    return (interval){from->low, from->high, from->nan};
}

INLINE void store_interval(interval *to, interval value)
{
    to->low = value.low;
    to->high = value.high;
    to->nan = value.nan;
}

#define EACH_INTERVAL(expression)                                                                  \
    for (size_t i = 0; i < count; i++) {                                                           \
        __attribute__((unused)) interval a = load_interval(first.at + i * first.step),             \
                                         b = load_interval(second.at + i * second.step),           \
                                         c = load_interval(third.at + i * third.step);             \
        store_interval(out + i, expression);                                                       \
    }                                                                                              \
    return

static void run_on_intervals(const lr_instruction *instruction, const register_file *file,
                             size_t count)
{
    interval constants[3], *out = (interval *)file->memory + instruction->results[0] * file->length;
    interval_run first = intervals_of(file, instruction->arguments[0], &constants[0]);
    interval_run second = intervals_of(file, instruction->arguments[1], &constants[1]);
    interval_run third = intervals_of(file, instruction->arguments[2], &constants[2]);
    switch (instruction->operation.op) {
    case LR_OP_ADD:
        EACH_INTERVAL(made_finite(interval_add(a, b)));
    case LR_OP_SUB:
        EACH_INTERVAL(made_finite(interval_add(a, interval_negate(b))));
    case LR_OP_MUL:
        EACH_INTERVAL(made_finite(interval_mul(a, b)));
    case LR_OP_DIV:
        EACH_INTERVAL(made_finite(interval_div(a, b)));
    case LR_OP_MUL_ADD:
        EACH_INTERVAL(made_finite(interval_mul_add(a, b, c)));
    case LR_OP_NEGATE:
        EACH_INTERVAL(interval_negate(a));
    case LR_OP_ABS:
        EACH_INTERVAL(interval_abs(a));
    case LR_OP_MIN:
        EACH_INTERVAL(interval_min(a, b));
    case LR_OP_MAX:
        EACH_INTERVAL(interval_max(a, b));
    case LR_OP_FLOOR:
        EACH_INTERVAL(interval_floor(a));
    case LR_OP_FRACT:
        EACH_INTERVAL(interval_fract(a));
    case LR_OP_SQUARE:
        EACH_INTERVAL(made_finite(interval_square(a)));
    case LR_OP_SQRT:
        EACH_INTERVAL(interval_sqrt(a));
    case LR_OP_POW:
        EACH_INTERVAL(made_finite(interval_pow(a, b)));
    case LR_OP_EXP:
        EACH_INTERVAL(made_finite(interval_exp(a)));
    case LR_OP_LOG:
        EACH_INTERVAL(made_finite(interval_log(a)));
    case LR_OP_SIN:
        EACH_INTERVAL(interval_wave(a, sine(a.low), sine(a.high), 0.25F));
    case LR_OP_COS:
        EACH_INTERVAL(interval_wave(a, cosine(a.low), cosine(a.high), 0));
    case LR_OP_ATAN2:
        EACH_INTERVAL(interval_atan2(a, b));
    case LR_OP_SELECT:
        EACH_INTERVAL(interval_select(a, b, c));
    case LR_OP_MIX:
        EACH_INTERVAL(interval_mix(a, b, c));
    case LR_OP_EASE:
        EACH_INTERVAL(interval_ease(a));
    case LR_OP_SMOOTH_MIN:
        EACH_INTERVAL(made_finite(interval_smooth_min(a, b, c)));
    case LR_OP_JUMP:
        EACH_INTERVAL(interval_jump(a));
    default:
        bound_patterns(instruction, file, (interval_run[]){first, second, third}, count);
    }
}

static void load_intervals(interval *out, const lr_intervals *input, size_t done, size_t left,
                           size_t vectors)
{
    for (size_t i = 0; i < vectors; i++, done += LANES, left -= LANES)
        store_interval(out + i,
                       made_finite((interval){.low = load_some(input->low + done, left),
                                              .high = load_some(input->high + done, left)}));
}

static void store_intervals(const lr_intervals *output, interval_run from, size_t done, size_t left,
                            size_t vectors)
{
    for (size_t i = 0; i < vectors; i++, done += LANES, left -= LANES) {
        const interval *result = from.at + i * from.step;
        store_some(output->low + done, left, result->low);
        store_some(output->high + done, left, result->high);
        if (output->nan)
            store_some(output->nan + done, left, (vf)result->nan);
    }
}

/* See lr_formula_bound. */
static void interpret_intervals(const lr_formula *formula, const lr_intervals *inputs,
                                const lr_intervals *outputs, size_t count)
{
    register_file file;
    open_registers(&file, formula, sizeof(interval));
    const lr_instruction *end = formula->instructions + formula->instruction_count;
    for (size_t done = 0; done < count; done += file.length * LANES) {
        size_t left = count - done, vectors = (left + LANES - 1) / LANES;
        vectors = vectors < file.length ? vectors : file.length;
        for (const lr_instruction *next = formula->instructions; next < end; next++) {
            if (next->operation.op == LR_OP_INPUT)
                load_intervals((interval *)file.memory + next->results[0] * file.length,
                               &inputs[next->operation.variant], done, left, vectors);
            else
                run_on_intervals(next, &file, vectors);
        }
        for (size_t j = 0; j < formula->output_count; j++) {
            interval constant;
            store_intervals(&outputs[j], intervals_of(&file, formula->outputs[j], &constant), done,
                            left, vectors);
        }
    }
    close_registers(&file, formula);
}

#endif
