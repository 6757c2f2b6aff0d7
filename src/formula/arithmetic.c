/* The functions of numbers and vectors. Those that are no single operation are spelled out in
 * others, so that their bounds and derivatives follow. */
#include "formula/graph.h"

#include <math.h>

/* Past this, a whole power goes through a logarithm like any other. */
enum { MAX_MULTIPLIED_POWER = 1024 };

lr_term lr_term_input(lr_recorder *recorder, lr_formula_input input)
{
    if ((unsigned)input >= LR_INPUT_COUNT)
        return lr_recorder_fail(recorder, LR_ERROR_ARGUMENT, "unknown input");
    lr_term term;
    lr_record(recorder, (lr_operation){.op = LR_OP_INPUT, .variant = input}, (lr_term[3]){{0}},
              &term);
    return term;
}

lr_term lr_term_add(lr_recorder *recorder, lr_term a, lr_term b)
{
    return lr_record2(recorder, LR_OP_ADD, a, b);
}

lr_term lr_term_sub(lr_recorder *recorder, lr_term a, lr_term b)
{
    return lr_record2(recorder, LR_OP_SUB, a, b);
}

lr_term lr_term_mul(lr_recorder *recorder, lr_term a, lr_term b)
{
    return lr_record2(recorder, LR_OP_MUL, a, b);
}

lr_term lr_term_div(lr_recorder *recorder, lr_term a, lr_term b)
{
    return lr_record2(recorder, LR_OP_DIV, a, b);
}

lr_term lr_term_atan2(lr_recorder *recorder, lr_term y, lr_term x)
{
    return lr_record2(recorder, LR_OP_ATAN2, y, x);
}

lr_term lr_term_min(lr_recorder *recorder, lr_term a, lr_term b)
{
    return lr_record2(recorder, LR_OP_MIN, a, b);
}

lr_term lr_term_max(lr_recorder *recorder, lr_term a, lr_term b)
{
    return lr_record2(recorder, LR_OP_MAX, a, b);
}

lr_term lr_term_select(lr_recorder *recorder, lr_term x, lr_term a, lr_term b)
{
    return lr_record3(recorder, LR_OP_SELECT, x, a, b);
}

lr_term lr_term_mix(lr_recorder *recorder, lr_term a, lr_term b, lr_term t)
{
    return lr_record3(recorder, LR_OP_MIX, a, b, t);
}

lr_term lr_term_smooth_min(lr_recorder *recorder, lr_term a, lr_term b, lr_term width)
{
    return lr_record3(recorder, LR_OP_SMOOTH_MIN, a, b, width);
}

lr_term lr_term_clamp(lr_recorder *recorder, lr_term x, lr_term low, lr_term high)
{
    return lr_term_min(recorder, lr_term_max(recorder, x, low), high);
}

lr_term lr_term_step(lr_recorder *recorder, lr_term edge, lr_term x)
{
    return lr_term_select(recorder, lr_term_sub(recorder, edge, x), lr_constant(0), lr_constant(1));
}

lr_term lr_term_smoothstep(lr_recorder *recorder, lr_term from, lr_term to, lr_term x)
{
    lr_term way = lr_term_sub(recorder, x, from), span = lr_term_sub(recorder, to, from);
    return lr_record1(recorder, LR_OP_EASE, lr_term_div(recorder, way, span));
}

lr_term lr_term_mod(lr_recorder *recorder, lr_term a, lr_term b)
{
    if (!a.node && !b.node) {
        double rest = fmod(a.value, b.value);
        return lr_constant(rest != 0 && (rest < 0) != (b.value < 0) ? rest + b.value : rest);
    }
    if (lr_term_is(b, 1))
        return lr_record1(recorder, LR_OP_FRACT, a);
    lr_term whole = lr_record1(recorder, LR_OP_FLOOR, lr_term_div(recorder, a, b));
    lr_term rest = lr_term_sub(recorder, a, lr_term_mul(recorder, whole, b));
    lr_term low = lr_term_min(recorder, b, lr_constant(0));
    return lr_term_clamp(recorder, rest, low, lr_term_max(recorder, b, lr_constant(0)));
}

static lr_term whole_power(lr_recorder *recorder, lr_term base, int exponent)
{
    if (exponent < 0)
        return lr_term_div(recorder, lr_constant(1), whole_power(recorder, base, -exponent));
    if (exponent <= 1)
        return exponent ? base : lr_constant(1);
    lr_term even = lr_record1(recorder, LR_OP_SQUARE, whole_power(recorder, base, exponent / 2));
    return exponent % 2 ? lr_term_mul(recorder, even, base) : even;
}

lr_term lr_term_pow(lr_recorder *recorder, lr_term base, lr_term exponent)
{
    if (base.node && lr_term_is(exponent, 0.5))
        return lr_record1(recorder, LR_OP_SQRT, base);
    if (base.node && lr_term_is(exponent, floor(exponent.value)) &&
        fabs(exponent.value) <= MAX_MULTIPLIED_POWER)
        return whole_power(recorder, base, (int)exponent.value);
    return lr_record2(recorder, LR_OP_POW, base, exponent);
}

/* sqrt(1 - x^2), in a form that is precise near 1. */
static lr_term other_leg(lr_recorder *recorder, lr_term x)
{
    lr_term below = lr_term_sub(recorder, lr_constant(1), x);
    lr_term above = lr_term_add(recorder, lr_constant(1), x);
    return lr_record1(recorder, LR_OP_SQRT, lr_term_mul(recorder, below, above));
}

static lr_term sign(lr_recorder *recorder, lr_term x)
{
    lr_term negated = lr_record1(recorder, LR_OP_NEGATE, x);
    return lr_term_select(recorder, x, lr_constant(1),
                          lr_term_select(recorder, negated, lr_constant(-1), lr_constant(0)));
}

static lr_term tangent(lr_recorder *recorder, lr_term x)
{
    lr_term sine = lr_record1(recorder, LR_OP_SIN, x);
    return lr_term_div(recorder, sine, lr_record1(recorder, LR_OP_COS, x));
}

lr_term lr_term_apply(lr_recorder *recorder, lr_function function, lr_term x)
{
    switch (function) {
    case LR_NEGATE:
        return lr_record1(recorder, LR_OP_NEGATE, x);
    case LR_ABS:
        return lr_record1(recorder, LR_OP_ABS, x);
    case LR_FLOOR:
        return lr_record1(recorder, LR_OP_FLOOR, x);
    case LR_FRACT:
        return lr_record1(recorder, LR_OP_FRACT, x);
    case LR_SIGN:
        return sign(recorder, x);
    case LR_SQRT:
        return lr_record1(recorder, LR_OP_SQRT, x);
    case LR_EXP:
        return lr_record1(recorder, LR_OP_EXP, x);
    case LR_LOG:
        return lr_record1(recorder, LR_OP_LOG, x);
    case LR_SIN:
        return lr_record1(recorder, LR_OP_SIN, x);
    case LR_COS:
        return lr_record1(recorder, LR_OP_COS, x);
    case LR_TAN:
        return x.node ? tangent(recorder, x) : lr_constant(tan(x.value));
    case LR_ASIN:
        return x.node ? lr_term_atan2(recorder, x, other_leg(recorder, x))
                      : lr_constant(asin(x.value));
    case LR_ACOS:
        return x.node ? lr_term_atan2(recorder, other_leg(recorder, x), x)
                      : lr_constant(acos(x.value));
    }
    return lr_recorder_fail(recorder, LR_ERROR_ARGUMENT, "unknown function");
}

/* ---- Vectors ----
 *
 * No two arguments of one call record anything here or elsewhere: C leaves their order open, and
 * the key of a formula follows the order of its nodes. */

static lr_term3 by_component(lr_recorder *recorder, lr_op op, lr_term3 a, lr_term3 b, lr_term c)
{
    lr_term3 result;
    result.x = lr_record3(recorder, op, a.x, b.x, c);
    result.y = lr_record3(recorder, op, a.y, b.y, c);
    result.z = lr_record3(recorder, op, a.z, b.z, c);
    return result;
}

static lr_term sum_of(lr_recorder *recorder, lr_term3 a)
{
    return lr_term_add(recorder, lr_term_add(recorder, a.x, a.y), a.z);
}

lr_term3 lr_constant3(lr_vec3 vector)
{
    return (lr_term3){lr_constant(vector.x), lr_constant(vector.y), lr_constant(vector.z)};
}

lr_term3 lr_term3_input(lr_recorder *recorder, lr_formula_input first)
{
    lr_term3 vector;
    vector.x = lr_term_input(recorder, first);
    vector.y = lr_term_input(recorder, first + 1);
    vector.z = lr_term_input(recorder, first + 2);
    return vector;
}

lr_term3 lr_term3_add(lr_recorder *recorder, lr_term3 a, lr_term3 b)
{
    return by_component(recorder, LR_OP_ADD, a, b, lr_constant(0));
}

lr_term3 lr_term3_sub(lr_recorder *recorder, lr_term3 a, lr_term3 b)
{
    return by_component(recorder, LR_OP_SUB, a, b, lr_constant(0));
}

static lr_term3 product(lr_recorder *recorder, lr_term3 a, lr_term3 b)
{
    return by_component(recorder, LR_OP_MUL, a, b, lr_constant(0));
}

lr_term3 lr_term3_scale(lr_recorder *recorder, lr_term3 a, lr_term factor)
{
    return product(recorder, a, (lr_term3){factor, factor, factor});
}

lr_term3 lr_term3_mix(lr_recorder *recorder, lr_term3 a, lr_term3 b, lr_term t)
{
    return by_component(recorder, LR_OP_MIX, a, b, t);
}

lr_term3 lr_term3_cross(lr_recorder *recorder, lr_term3 a, lr_term3 b)
{
    lr_term3 first = product(recorder, (lr_term3){a.y, a.z, a.x}, (lr_term3){b.z, b.x, b.y});
    lr_term3 second = product(recorder, (lr_term3){a.z, a.x, a.y}, (lr_term3){b.y, b.z, b.x});
    return lr_term3_sub(recorder, first, second);
}

lr_term lr_term3_dot(lr_recorder *recorder, lr_term3 a, lr_term3 b)
{
    return sum_of(recorder, product(recorder, a, b));
}

lr_term lr_term3_length(lr_recorder *recorder, lr_term3 a)
{
    return lr_record1(recorder, LR_OP_SQRT, lr_term3_dot(recorder, a, a));
}

lr_term lr_term3_mean(lr_recorder *recorder, lr_term3 a)
{
    if (a.x.node && a.x.node == a.y.node && a.x.node == a.z.node)
        return a.x;
    return lr_term_div(recorder, sum_of(recorder, a), lr_constant(3));
}

static lr_term apply_row(lr_recorder *recorder, const double row[4], lr_term3 point)
{
    const lr_term coordinates[3] = {point.x, point.y, point.z};
    lr_term sum = lr_constant(row[3]);
    for (int i = 0; i < 3; i++)
        if (row[i] != 0)
            sum = lr_term_add(recorder, sum,
                              lr_term_mul(recorder, coordinates[i], lr_constant(row[i])));
    return sum;
}

lr_term3 lr_term3_transform(lr_recorder *recorder, const lr_transform *transform, lr_term3 point)
{
    lr_term3 result;
    result.x = apply_row(recorder, transform->m[0], point);
    result.y = apply_row(recorder, transform->m[1], point);
    result.z = apply_row(recorder, transform->m[2], point);
    return result;
}
