/* Forward-mode differentiation of the graph. A rate that is the constant 0 costs nothing. */
#include "formula/derive.h"

#include "base/vec3.h"

/* Keeps a rate of 0 from becoming 0 / 0 at the tip of a root or an angle. */
#define SMALL_DIVISOR 1e-30

enum { MAX_DIRECTIONS = 3 };

typedef struct {
    lr_recorder *recorder;
    const lr_formula *formula;
    lr_term inputs[LR_INPUT_COUNT], input_rates[MAX_DIRECTIONS][LR_INPUT_COUNT];
    lr_term *values, *rates[MAX_DIRECTIONS]; /* of each node */
    int directions;
    lr_term edge[4]; /* see lr_formula_nearest_edge */
} deriver;

static const lr_term zero = {0}, one = {.value = 1};

static lr_term times(lr_recorder *r, lr_term rate, lr_term factor)
{
    return lr_term_is(rate, 0) ? zero : lr_term_mul(r, rate, factor);
}

static lr_term over(lr_recorder *r, lr_term rate, lr_term divisor)
{
    return lr_term_is(rate, 0) ? zero : lr_term_div(r, rate, divisor);
}

/* sum + rate * factor */
static lr_term plus(lr_recorder *r, lr_term sum, lr_term rate, lr_term factor)
{
    return lr_term_add(r, sum, times(r, rate, factor));
}

static lr_term negated(lr_recorder *r, lr_term x)
{
    return lr_record1(r, LR_OP_NEGATE, x);
}

static lr_term at_least_small(lr_recorder *r, lr_term x)
{
    return lr_term_max(r, x, lr_constant(SMALL_DIVISOR));
}

static lr_term with_jumps_of(lr_recorder *r, lr_term rate, lr_term steps)
{
    return lr_term_add(r, rate, lr_record1(r, LR_OP_JUMP, steps));
}

static lr_term power_rate(lr_recorder *r, lr_term value, const lr_term x[3], const lr_term dx[3])
{
    lr_term lower = lr_term_pow(r, x[0], lr_term_sub(r, x[1], one));
    lr_term rate = times(r, dx[0], lr_term_mul(r, x[1], lower));
    lr_term logarithm = lr_record1(r, LR_OP_LOG, at_least_small(r, x[0]));
    return plus(r, rate, dx[1], lr_term_mul(r, value, logarithm));
}

static lr_term angle_rate(lr_recorder *r, const lr_term x[3], const lr_term dx[3])
{
    lr_term3 point = {x[0], x[1], zero};
    lr_term turn = times(r, dx[0], x[1]);
    turn = lr_term_sub(r, turn, times(r, dx[1], x[0]));
    turn = over(r, turn, at_least_small(r, lr_term3_dot(r, point, point)));
    /* The angle jumps where y changes sign while x is negative. */
    lr_term side = lr_term_select(r, negated(r, x[0]), one, zero);
    lr_term jump = lr_record1(r, LR_OP_JUMP, side);
    return lr_term_add(r, turn, lr_term_select(r, negated(r, x[1]), jump, zero));
}

static lr_term smooth_min_rate(lr_recorder *r, const lr_term x[3], const lr_term dx[3])
{
    lr_term lead = lr_term_sub(r, x[1], x[0]);
    lead = lr_term_div(r, lead, at_least_small(r, x[2]));
    lead = lr_term_clamp(r, lead, lr_constant(-1), one);
    lr_term rate = lr_term_mix(r, dx[1], dx[0], plus(r, lr_constant(0.5), lead, lr_constant(0.5)));
    lr_term by_width = plus(r, lr_constant(-0.25), lr_term_mul(r, lead, lead), lr_constant(0.25));
    return plus(r, rate, dx[2], lr_term_select(r, x[2], by_width, zero));
}

static lr_term ease_rate(lr_recorder *r, lr_term x, lr_term dx)
{
    lr_term off = lr_term_sub(r, lr_term_clamp(r, x, zero, one), lr_constant(0.5));
    return times(r, dx, plus(r, lr_constant(1.5), lr_term_mul(r, off, off), lr_constant(-6)));
}

static lr_term pattern_rate(lr_recorder *r, lr_operation operation, lr_op gradient_op,
                            const lr_term x[3], const lr_term dx[3])
{
    lr_term gradient[3], rate = zero;
    operation.op = gradient_op;
    lr_record(r, operation, x, gradient);
    for (int axis = 0; axis < 3; axis++)
        rate = plus(r, rate, dx[axis], gradient[axis]);
    return rate;
}

/* The rate of an operation's first result, from its arguments x and their rates dx. */
static lr_term rate_of(lr_recorder *r, lr_operation operation, lr_term value, const lr_term x[3],
                       const lr_term dx[3])
{
    lr_term part;
    switch (operation.op) {
    case LR_OP_ADD:
    case LR_OP_SUB:
        return lr_record2(r, operation.op, dx[0], dx[1]);
    case LR_OP_MUL:
        return plus(r, times(r, dx[0], x[1]), dx[1], x[0]);
    case LR_OP_DIV:
        return over(r, lr_term_sub(r, dx[0], times(r, dx[1], value)), x[1]);
    case LR_OP_NEGATE:
        return negated(r, dx[0]);
    case LR_OP_ABS:
        return lr_term_select(r, x[0], dx[0], negated(r, dx[0]));
    case LR_OP_MIN:
        return lr_term_select(r, lr_term_sub(r, x[0], x[1]), dx[1], dx[0]);
    case LR_OP_MAX:
        return lr_term_select(r, lr_term_sub(r, x[1], x[0]), dx[1], dx[0]);
    case LR_OP_FRACT:
        return with_jumps_of(r, dx[0], lr_record1(r, LR_OP_FLOOR, x[0]));
    case LR_OP_SQUARE:
        return times(r, dx[0], lr_term_add(r, x[0], x[0]));
    case LR_OP_SQRT:
        return over(r, dx[0], at_least_small(r, lr_term_add(r, value, value)));
    case LR_OP_POW:
        return power_rate(r, value, x, dx);
    case LR_OP_EXP:
        return times(r, dx[0], value);
    case LR_OP_LOG:
        return over(r, dx[0], x[0]);
    case LR_OP_SIN:
        return times(r, dx[0], lr_record1(r, LR_OP_COS, x[0]));
    case LR_OP_COS:
        return negated(r, times(r, dx[0], lr_record1(r, LR_OP_SIN, x[0])));
    case LR_OP_ATAN2:
        return angle_rate(r, x, dx);
    case LR_OP_SELECT:
        part = lr_term_select(r, x[0], dx[1], dx[2]);
        return lr_term_is(dx[0], 0) ? part
                                    : with_jumps_of(r, part, lr_term_select(r, x[0], one, zero));
    case LR_OP_MIX:
        part = lr_term_is(dx[0], 0) && lr_term_is(dx[1], 0) ? zero
                                                            : lr_term_mix(r, dx[0], dx[1], x[2]);
        return plus(r, part, dx[2], lr_term_sub(r, x[1], x[0]));
    case LR_OP_EASE:
        return ease_rate(r, x[0], dx[0]);
    case LR_OP_SMOOTH_MIN:
        return smooth_min_rate(r, x, dx);
    case LR_OP_NOISE:
        return pattern_rate(r, operation, LR_OP_NOISE_GRADIENT, x, dx);
    case LR_OP_TEXTURE_NOISE:
        return pattern_rate(r, operation, LR_OP_TEXTURE_NOISE_GRADIENT, x, dx);
    case LR_OP_VORONOI:
        return pattern_rate(r, operation, LR_OP_VORONOI_GRADIENT, x, dx);
    case LR_OP_GRID:
        return pattern_rate(r, operation, LR_OP_GRID_GRADIENT, x, dx);
    case LR_OP_FLOOR:
    case LR_OP_HASH:
    case LR_OP_TEXEL:
    case LR_OP_RESULT: /* a cell's number, or a texel's other channels */
        return lr_record1(r, LR_OP_JUMP, value);
    case LR_OP_CONSTANT:
    case LR_OP_INPUT:
    case LR_OP_MUL_ADD:
    case LR_OP_JUMP:
    case LR_OP_NOISE_GRADIENT:
    case LR_OP_TEXTURE_NOISE_GRADIENT:
    case LR_OP_VORONOI_GRADIENT:
    case LR_OP_GRID_GRADIENT:
        break;
    }
    return lr_recorder_fail(r, LR_ERROR_ARGUMENT, "a derivative has no derivative of its own");
}

static void derive_node(deriver *self, size_t index)
{
    const lr_graph_node *node = &self->formula->nodes[index];
    lr_replay_node(self->recorder, self->formula, index, self->inputs, self->values);
    for (int direction = 0; direction < self->directions; direction++) {
        lr_term *rates = self->rates[direction], x[3], dx[3];
        bool changes = false;
        for (int i = 0; i < 3; i++) {
            x[i] = self->values[node->arguments[i]];
            dx[i] = rates[node->arguments[i]];
            changes = changes || !lr_term_is(dx[i], 0);
        }
        if (node->operation.op == LR_OP_INPUT)
            rates[index] = self->input_rates[direction][node->operation.variant];
        else if (changes)
            rates[index] = rate_of(self->recorder, node->operation, self->values[index], x, dx);
    }
}

/* Keeps the place where the node's first argument makes it jump, if that is the nearest so far. */
static void track_edge(deriver *self, size_t index)
{
    lr_recorder *r = self->recorder;
    const lr_graph_node *node = &self->formula->nodes[index];
    lr_op op = node->operation.op;
    uint32_t argument = node->arguments[op == LR_OP_DIV];
    lr_term offset = self->values[argument];
    if (op == LR_OP_FLOOR || op == LR_OP_FRACT) {
        lr_term whole = lr_record1(r, LR_OP_FLOOR, lr_term_add(r, offset, lr_constant(0.5)));
        offset = lr_term_sub(r, offset, whole);
    } else if (op != LR_OP_SELECT && op != LR_OP_SQRT && op != LR_OP_LOG && op != LR_OP_POW &&
               op != LR_OP_DIV && op != LR_OP_ATAN2) {
        return;
    }
    if (!offset.node)
        return;
    lr_term edge[4] = {zero, self->rates[0][argument], self->rates[1][argument],
                       self->rates[2][argument]};
    lr_term steepness = lr_term3_length(r, (lr_term3){edge[1], edge[2], edge[3]});
    edge[0] = lr_term_div(r, lr_record1(r, LR_OP_ABS, offset), steepness);
    lr_term nearer = lr_term_sub(r, self->edge[0], edge[0]);
    for (int i = 0; i < 4; i++)
        self->edge[i] = lr_term_select(r, nearer, edge[i], self->edge[i]);
}

static lr_term mean_output(const deriver *self, const lr_term *terms)
{
    const uint32_t *nodes = self->formula->output_nodes;
    if (self->formula->output_count == 1)
        return terms[nodes[0]];
    return lr_term3_mean(self->recorder,
                         (lr_term3){terms[nodes[0]], terms[nodes[1]], terms[nodes[2]]});
}

typedef enum { SLOPE, GRADIENT, NEAREST_EDGE } derivative;

static lr_formula *record_derivative(deriver *self, derivative wanted, lr_error *error)
{
    for (uint32_t i = 0; i < LR_INPUT_COUNT; i++) {
        self->inputs[i] = lr_term_input(self->recorder, i);
        if (wanted == SLOPE)
            lr_record(self->recorder, (lr_operation){.op = LR_OP_INPUT, .variant = LR_RATE_OF(i)},
                      (lr_term[3]){{0}}, &self->input_rates[0][i]);
        else if (i < 3)
            self->input_rates[i][i] = one;
    }
    self->edge[0] = lr_constant(INFINITY);
    for (size_t i = 0; i < self->formula->node_count; i++) {
        derive_node(self, i);
        if (wanted == NEAREST_EDGE)
            track_edge(self, i);
    }
    lr_term outputs[1 + MAX_DIRECTIONS] = {mean_output(self, self->values)};
    for (int i = 0; i < self->directions; i++)
        outputs[1 + i] = mean_output(self, self->rates[i]);
    return lr_formula_finish(self->recorder, wanted == NEAREST_EDGE ? self->edge : outputs,
                             1 + (size_t)self->directions, error);
}

static lr_formula *derive(const lr_formula *formula, derivative wanted, lr_error *error)
{
    deriver self = {.formula = formula, .directions = wanted == SLOPE ? 1 : MAX_DIRECTIONS};
    lr_formula *result = NULL;
    self.values = lr_alloc(formula->node_count, (1 + MAX_DIRECTIONS) * sizeof(lr_term), error);
    self.recorder = self.values ? lr_recorder_create(error) : NULL;
    if (self.recorder) {
        self.recorder->max_operations = SIZE_MAX; /* a fixed multiple of the original's */
        for (size_t i = 0; i < MAX_DIRECTIONS; i++)
            self.rates[i] = self.values + (1 + i) * formula->node_count;
        result = record_derivative(&self, wanted, error);
    }
    lr_release(self.recorder);
    free(self.values);
    return result;
}

lr_formula *lr_formula_slope(const lr_formula *formula, lr_error *error)
{
    return derive(formula, SLOPE, error);
}

lr_formula *lr_formula_gradient(const lr_formula *formula, lr_error *error)
{
    return derive(formula, GRADIENT, error);
}

lr_formula *lr_formula_nearest_edge(const lr_formula *formula, lr_error *error)
{
    return derive(formula, NEAREST_EDGE, error);
}
