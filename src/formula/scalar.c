#include "formula/scalar.h"

#include "formula/vector/patterns.h"

#include <math.h>

static double unit_clamp(double x)
{
    return x < 0 ? 0 : x > 1 ? 1 : x;
}

static double smooth_min(double a, double b, double width)
{
    double overlap = width - fabs(a - b), least = b < a ? b : a;
    return overlap > 0 ? least - overlap * overlap / (4 * width) : least;
}

static double arithmetic(lr_op op, double a, double b, double c)
{
    switch (op) {
    case LR_OP_ADD:
        return a + b;
    case LR_OP_SUB:
        return a - b;
    case LR_OP_MUL:
        return a * b;
    case LR_OP_DIV:
        return a / b;
    case LR_OP_NEGATE:
        return -a;
    case LR_OP_ABS:
        return fabs(a);
    case LR_OP_MIN:
        return b < a ? b : a;
    case LR_OP_MAX:
        return a < b ? b : a;
    case LR_OP_FLOOR:
        return floor(a);
    case LR_OP_FRACT:
        return a - floor(a);
    case LR_OP_SQUARE:
        return a * a;
    case LR_OP_SQRT:
        return sqrt(a);
    case LR_OP_POW:
        return pow(a, b);
    case LR_OP_EXP:
        return exp(a);
    case LR_OP_LOG:
        return log(a);
    case LR_OP_SIN:
        return sin(a);
    case LR_OP_COS:
        return cos(a);
    case LR_OP_ATAN2:
        return atan2(a, b);
    case LR_OP_SELECT:
        return a > 0 ? b : c;
    case LR_OP_MIX:
        return a * (1 - c) + b * c;
    case LR_OP_EASE:
        a = unit_clamp(a);
        return a * a * (3 - 2 * a);
    case LR_OP_SMOOTH_MIN:
        return smooth_min(a, b, c);
    case LR_OP_JUMP:
        return 0;
    default:
        return NAN;
    }
}

void lr_compute(lr_operation operation, const double arguments[3], double *results)
{
    if (operation.op < LR_OP_NOISE) {
        results[0] = arithmetic(operation.op, arguments[0], arguments[1], arguments[2]);
        return;
    }
    vf point[3], found[LR_MAX_RESULTS] = {{0}};
    for (int axis = 0; axis < 3; axis++)
        point[axis] = vsplat((float)arguments[axis]);
    pattern_at(&operation, point, found);
    for (int i = 0; i < lr_result_count(operation.op); i++)
        results[i] = found[i][0];
}
