/* From a recorder to a formula, and back. */
#include "base/error.h"
#include "base/hash.h"
#include "formula/grid.h"
#include "formula/program.h"
#include "image/image.h"

static void clear_formula(void *self)
{
    lr_formula *formula = self;
    for (size_t i = 0; i < formula->node_count; i++)
        lr_release((void *)formula->nodes[i].operation.source);
    free(formula->nodes);
    free(formula->instructions);
    lr_free_aligned(formula->spare);
}

/* Sets needed[i] for the nodes that the outputs depend on, and gives their number. */
static size_t mark_needed(const lr_formula *formula, const lr_recorder *recorder, uint32_t *needed)
{
    needed[0] = true;
    for (size_t i = 0; i < formula->output_count; i++)
        needed[formula->output_nodes[i]] = true;
    size_t count = 0;
    for (size_t i = recorder->nodes.count; i-- > 0;) {
        const lr_graph_node *node = &recorder->nodes.items[i];
        if (!needed[i])
            continue;
        for (int j = 0; j < 3; j++)
            needed[node->arguments[j]] = true;
        count++;
        for (int j = 1; j < lr_result_count(node->operation.op); j++) { /* results stay together */
            count += !needed[i + j];
            needed[i + j] = true;
        }
    }
    return count;
}

static bool copy_needed(lr_formula *formula, const lr_recorder *recorder, lr_error *error)
{
    uint32_t *places = lr_alloc(recorder->nodes.count, sizeof *places, error);
    if (!places)
        return false;
    size_t count = mark_needed(formula, recorder, places);
    formula->nodes = lr_alloc(count, sizeof *formula->nodes, error);
    for (size_t i = 0; formula->nodes && i < recorder->nodes.count; i++) {
        if (!places[i])
            continue;
        places[i] = (uint32_t)formula->node_count;
        lr_graph_node node = recorder->nodes.items[i];
        for (int j = 0; j < 3; j++)
            node.arguments[j] = places[node.arguments[j]];
        if (node.operation.op == LR_OP_INPUT)
            formula->inputs |= 1U << node.operation.variant;
        lr_retain((void *)node.operation.source);
        formula->nodes[formula->node_count++] = node;
    }
    for (size_t i = 0; i < formula->output_count; i++)
        formula->output_nodes[i] = places[formula->output_nodes[i]];
    free(places);
    return formula->nodes != NULL;
}

static lr_key key_of(const lr_formula *formula)
{
    lr_key key = {0};
    for (size_t i = 0; i < formula->node_count; i++) {
        const lr_graph_node *node = &formula->nodes[i];
        const lr_operation *operation = &node->operation;
        uint32_t words[] = {operation->op, operation->variant, node->arguments[0],
                            node->arguments[1], node->arguments[2]};
        lr_key_add_value(&key, words);
        if (operation->op == LR_OP_CONSTANT) {
            /* As the kernel sees it, which also hides the last digits of the host's libm. */
            float value = (float)node->value;
            lr_key_add_value(&key, value);
        } else if (operation->op == LR_OP_TEXEL) {
            lr_key_add_value(&key, ((const lr_bitmap *)operation->source)->key);
        } else if (operation->source) {
            lr_key_add_value(&key, ((const lr_grid *)operation->source)->key);
        }
    }
    lr_key_add(&key, formula->output_nodes, formula->output_count * sizeof *formula->output_nodes);
    return key;
}

lr_formula *lr_formula_finish(lr_recorder *recorder, const lr_term *outputs, size_t count,
                              lr_error *error)
{
    lr_formula *formula = lr_handle_create(sizeof *formula, clear_formula, error);
    if (!formula)
        return NULL;
    formula->output_count = count;
    for (size_t i = 0; i < count; i++)
        formula->output_nodes[i] = lr_node_of(recorder, outputs[i]);
    if (!lr_recorder_check(recorder, error) || !copy_needed(formula, recorder, error) ||
        !lr_formula_compile(formula, error)) {
        lr_release(formula);
        return NULL;
    }
    formula->key = key_of(formula);
    return formula;
}

lr_formula *lr_formula_create(lr_recorder *recorder, const lr_term *outputs, size_t count,
                              lr_error *error)
{
    if (count == 1 || count == 3)
        return lr_formula_finish(recorder, outputs, count, error);
    lr_set_error(error, LR_ERROR_ARGUMENT, "a formula has 1 output or 3, got %zu", count);
    return NULL;
}

size_t lr_formula_output_count(const lr_formula *formula)
{
    return formula->output_count;
}

size_t lr_formula_bytes(const lr_formula *formula)
{
    return sizeof *formula + formula->node_count * (sizeof(lr_graph_node) + sizeof(lr_instruction));
}

uint32_t lr_formula_inputs(const lr_formula *formula)
{
    return formula->inputs;
}

lr_key lr_formula_key(const lr_formula *formula)
{
    return formula->key;
}

void lr_replay_node(lr_recorder *recorder, const lr_formula *formula, size_t index,
                    const lr_term *inputs, lr_term *terms)
{
    const lr_graph_node *node = &formula->nodes[index];
    const uint32_t *from = node->arguments;
    if (node->operation.op == LR_OP_CONSTANT)
        terms[index] = lr_constant(node->value);
    else if (node->operation.op == LR_OP_INPUT)
        terms[index] = inputs[node->operation.variant];
    else if (node->operation.op != LR_OP_RESULT)
        lr_record(recorder, node->operation,
                  (lr_term[]){terms[from[0]], terms[from[1]], terms[from[2]]}, &terms[index]);
}

bool lr_formula_call(lr_recorder *recorder, const lr_formula *formula, const lr_term *inputs,
                     lr_term *outputs, lr_error *error)
{
    lr_term *terms = lr_alloc(formula->node_count, sizeof *terms, error);
    if (!terms)
        return false;
    for (size_t i = 0; i < formula->node_count; i++)
        lr_replay_node(recorder, formula, i, inputs, terms);
    for (size_t i = 0; i < formula->output_count; i++)
        outputs[i] = terms[formula->output_nodes[i]];
    free(terms);
    return !recorder || lr_recorder_check(recorder, error);
}
