/* Building the graph: constants are folded, trivial steps dropped, and equal nodes shared. */
#include "base/error.h"
#include "base/hash.h"
#include "formula/scalar.h"

#include <math.h>
#include <string.h>

static void clear_recorder(void *self)
{
    lr_recorder *recorder = self;
    for (size_t i = 0; i < recorder->nodes.count; i++)
        lr_release((void *)recorder->nodes.items[i].operation.source);
    free(recorder->nodes.items);
    lr_index_map_free(&recorder->known);
}

lr_recorder *lr_recorder_create(lr_error *error)
{
    lr_recorder *recorder = lr_handle_create(sizeof *recorder, clear_recorder, error);
    if (!recorder || !lr_array_push(&recorder->nodes, (lr_graph_node){0}, error)) {
        lr_release(recorder);
        return NULL;
    }
    recorder->max_operations = LR_MAX_OPERATIONS;
    return recorder;
}

bool lr_recorder_check(const lr_recorder *recorder, lr_error *error)
{
    return recorder->error.status == LR_OK ||
           lr_fail(error, recorder->error.status, "%s", recorder->error.message);
}

lr_term lr_recorder_fail(lr_recorder *recorder, lr_status status, const char *message)
{
    if (recorder && recorder->error.status == LR_OK)
        lr_set_error(&recorder->error, status, "%s", message);
    return lr_constant(NAN);
}

/* ---- Sharing ---- */

enum { NODE_WORDS = 5 };

static void pack_node(const lr_graph_node *node, uint64_t words[NODE_WORDS])
{
    words[0] = (uint64_t)node->operation.op << 32 | node->operation.variant;
    words[1] = (uintptr_t)node->operation.source;
    words[2] = (uint64_t)node->arguments[0] << 32 | node->arguments[1];
    words[3] = node->arguments[2];
    memcpy(&words[4], &node->value, sizeof node->value);
}

/* The equal node, or else LR_NO_INDEX and the `hash` under which this one belongs. */
static uint32_t find_node(const lr_recorder *recorder, const lr_graph_node *node, uint64_t *hash)
{
    uint64_t words[NODE_WORDS], others[NODE_WORDS];
    pack_node(node, words);
    *hash = 0;
    for (int i = 0; i < NODE_WORDS; i++)
        *hash = lr_mix64(*hash + words[i]);
    for (;; ++*hash) {
        uint32_t index = lr_index_map_find(&recorder->known, *hash);
        if (index == LR_NO_INDEX)
            return index;
        pack_node(&recorder->nodes.items[index], others);
        if (memcmp(words, others, sizeof words) == 0)
            return index;
    }
}

/* 0 after an error. */
static uint32_t add_node(lr_recorder *recorder, lr_graph_node node)
{
    if (recorder->error.status != LR_OK)
        return 0;
    uint64_t hash;
    uint32_t index = find_node(recorder, &node, &hash);
    if (index != LR_NO_INDEX)
        return index;
    if (node.operation.op > LR_OP_RESULT && ++recorder->operations > recorder->max_operations) {
        lr_set_error(&recorder->error, LR_ERROR_LIMIT,
                     "a formula has at most %d operations, and every turn of a loop adds its own: "
                     "use fewer turns, or put the values in a grid or an image",
                     LR_MAX_OPERATIONS);
        return 0;
    }
    index = (uint32_t)recorder->nodes.count;
    if (!lr_array_reserve(&recorder->nodes, LR_MAX_RESULTS, &recorder->error) ||
        !lr_index_map_add(&recorder->known, hash, index, &recorder->error))
        return 0;
    lr_retain((void *)node.operation.source);
    recorder->nodes.items[recorder->nodes.count++] = node;
    for (int i = 1; i < lr_result_count(node.operation.op); i++)
        recorder->nodes.items[recorder->nodes.count++] =
            (lr_graph_node){{.op = LR_OP_RESULT, .variant = (uint32_t)i}, .arguments = {index}};
    return index;
}

uint32_t lr_node_of(lr_recorder *recorder, lr_term term)
{
    if (!term.node)
        return term.value == 0 ? 0 : add_node(recorder, (lr_graph_node){.value = term.value});
    if (term.node < recorder->nodes.count)
        return term.node;
    lr_recorder_fail(recorder, LR_ERROR_ARGUMENT, "a term belongs to another recorder");
    return 0;
}

/* ---- Folding ---- */

static bool is_power_of_two(lr_term term)
{
    int exponent;
    return !term.node && fabs(frexp(term.value, &exponent)) == 0.5 && abs(exponent) < 100;
}

/* Rewrites an operation as a cheaper or more usual one with the very same value. x * 0 stays, since
 * x may be a NaN. */
static void normalize(lr_op *op, lr_term *a, lr_term *b)
{
    if (*op == LR_OP_SUB && !b->node) {
        *op = LR_OP_ADD;
        b->value = -b->value;
    } else if (*op == LR_OP_DIV && is_power_of_two(*b)) {
        *op = LR_OP_MUL;
        b->value = 1 / b->value;
    } else if (*op == LR_OP_MUL && a->node == b->node) { /* a square has tighter bounds */
        *op = LR_OP_SQUARE;
        *b = lr_constant(0);
    }
    if ((*op == LR_OP_ADD || *op == LR_OP_MUL) && a->node < b->node) {
        lr_term first = *a;
        *a = *b;
        *b = first;
    }
}

/* The argument that the operation just passes on, if there is one. */
static const lr_term *passed_on(lr_op op, const lr_term arguments[3])
{
    const lr_term *a = &arguments[0], *b = &arguments[1], *c = &arguments[2];
    if ((op == LR_OP_ADD && lr_term_is(*b, 0)) || (op == LR_OP_MUL && lr_term_is(*b, 1)))
        return a;
    if (op != LR_OP_SELECT)
        return NULL;
    if (!a->node)
        return a->value > 0 ? b : c;
    return (b->node ? b->node == c->node : lr_term_is(*c, b->value)) ? b : NULL;
}

static void fold(lr_operation operation, const lr_term arguments[3], lr_term *results)
{
    double values[LR_MAX_RESULTS] = {0};
    lr_compute(operation, (double[]){arguments[0].value, arguments[1].value, arguments[2].value},
               values);
    for (int i = 0; i < lr_result_count(operation.op); i++)
        results[i] = lr_constant(values[i]);
}

void lr_record(lr_recorder *recorder, lr_operation operation, const lr_term arguments[3],
               lr_term *results)
{
    lr_term given[3] = {arguments[0], arguments[1], arguments[2]};
    if (operation.op != LR_OP_INPUT && !given[0].node && !given[1].node && !given[2].node) {
        fold(operation, given, results);
        return;
    }
    normalize(&operation.op, &given[0], &given[1]);
    const lr_term *same = passed_on(operation.op, given);
    if (same) {
        *results = *same;
        return;
    }
    lr_graph_node node = {.operation = operation};
    for (int i = 0; recorder && i < 3; i++)
        node.arguments[i] = lr_node_of(recorder, given[i]);
    uint32_t index = recorder ? add_node(recorder, node) : 0;
    for (int i = 0; i < lr_result_count(operation.op); i++)
        results[i] = (lr_term){NAN, index ? index + (uint32_t)i : 0};
}

lr_term lr_record3(lr_recorder *recorder, lr_op op, lr_term a, lr_term b, lr_term c)
{
    lr_term results[LR_MAX_RESULTS] = {{0}};
    lr_record(recorder, (lr_operation){.op = op}, (lr_term[]){a, b, c}, results);
    return results[0];
}

lr_term lr_record2(lr_recorder *recorder, lr_op op, lr_term a, lr_term b)
{
    return lr_record3(recorder, op, a, b, lr_constant(0));
}

lr_term lr_record1(lr_recorder *recorder, lr_op op, lr_term a)
{
    return lr_record2(recorder, op, a, lr_constant(0));
}
