/* The graph of operations that a recorder builds, and that a formula keeps. */
#ifndef LR_FORMULA_GRAPH_H
#define LR_FORMULA_GRAPH_H

#include "base/index_map.h"
#include "base/memory.h"
#include "luaray/formula.h"

/* Keys hold these numbers, so new ones go at the end. The arguments are a, b and c. */
typedef enum {
    LR_OP_CONSTANT,
    LR_OP_INPUT,  /* `variant` says which */
    LR_OP_RESULT, /* result number `variant` of a, which is the node that many places before */
    LR_OP_ADD,
    LR_OP_SUB,
    LR_OP_MUL,
    LR_OP_DIV,
    LR_OP_MUL_ADD, /* a * b + c; only the compiler makes it */
    LR_OP_NEGATE,
    LR_OP_ABS,
    LR_OP_MIN,
    LR_OP_MAX,
    LR_OP_FLOOR,
    LR_OP_FRACT,
    LR_OP_SQUARE,
    LR_OP_SQRT,
    LR_OP_POW,
    LR_OP_EXP,
    LR_OP_LOG,
    LR_OP_SIN,
    LR_OP_COS,
    LR_OP_ATAN2,
    LR_OP_SELECT,
    LR_OP_MIX,
    LR_OP_EASE, /* 3t^2 - 2t^3, with t = a clamped from 0 to 1 */
    LR_OP_SMOOTH_MIN,
    /* The derivative of a, which changes only in jumps: 0, but unbounded wherever a may jump. */
    LR_OP_JUMP,
    /* From here on, the arguments are a point. */
    LR_OP_NOISE,          /* `variant` is the seed */
    LR_OP_NOISE_GRADIENT, /* three results */
    LR_OP_TEXTURE_NOISE,  /* the same two with the gradients of noise and marble textures */
    LR_OP_TEXTURE_NOISE_GRADIENT,
    LR_OP_HASH,
    LR_OP_VORONOI,          /* two results: the distance and the cell's number */
    LR_OP_VORONOI_GRADIENT, /* three results */
    LR_OP_GRID,             /* of the lr_grid in `source`, with its points at whole numbers */
    LR_OP_GRID_GRADIENT,    /* three results */
    LR_OP_TEXEL             /* RGBA of the lr_bitmap in `source` at a, b; `variant` is 1 for sRGB */
} lr_op;

enum { LR_MAX_RESULTS = 4 };

static inline int lr_result_count(lr_op op)
{
    switch (op) {
    case LR_OP_VORONOI:
        return 2;
    case LR_OP_NOISE_GRADIENT:
    case LR_OP_TEXTURE_NOISE_GRADIENT:
    case LR_OP_VORONOI_GRADIENT:
    case LR_OP_GRID_GRADIENT:
        return 3;
    case LR_OP_TEXEL:
        return 4;
    default:
        return 1;
    }
}

typedef struct {
    lr_op op;
    uint32_t variant;
    const void *source; /* a handle, or NULL */
} lr_operation;

/* Node 0 is the constant 0, which also stands for an argument that an operation lacks. Arguments
 * come before the nodes that use them. */
typedef struct {
    lr_operation operation;
    uint32_t arguments[3];
    double value; /* of a constant */
} lr_graph_node;

struct lr_recorder {
    lr_handle handle;
    LR_ARRAY(lr_graph_node) nodes; /* each retains its source */
    lr_index_map known;            /* nodes by their hash, so that equal ones are shared */
    size_t operations, max_operations;
    lr_error error;
};

/* Folds constants and shares equal nodes. There are lr_result_count() results. */
void lr_record(lr_recorder *recorder, lr_operation operation, const lr_term arguments[3],
               lr_term *results);
/* The same for a plain operation with one result. */
lr_term lr_record1(lr_recorder *recorder, lr_op op, lr_term a);
lr_term lr_record2(lr_recorder *recorder, lr_op op, lr_term a, lr_term b);
lr_term lr_record3(lr_recorder *recorder, lr_op op, lr_term a, lr_term b, lr_term c);
/* Gives a constant a node too. 0 after an error. */
uint32_t lr_node_of(lr_recorder *recorder, lr_term term);
/* Keeps the error if it is the first, and gives a NaN. */
lr_term lr_recorder_fail(lr_recorder *recorder, lr_status status, const char *message);

static inline bool lr_term_is(lr_term term, double value)
{
    return !term.node && term.value == value;
}

#endif
