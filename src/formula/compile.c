/* From nodes to instructions: products are fused into sums, and registers are reused as soon as
 * their last reader has run, so that a batch of points stays in the first-level cache. */
#include "formula/program.h"

typedef struct {
    uint32_t readers; /* that have yet to run */
    uint32_t index;   /* of its register */
    bool fused;       /* a product that is part of its only reader */
} node_state;

typedef struct {
    lr_formula *formula;
    node_state *states;
    uint32_t *free_registers;
    size_t free_count;
} compiler;

static void count_readers(const lr_formula *formula, node_state *states)
{
    for (size_t i = 0; i < formula->output_count; i++)
        states[formula->output_nodes[i]].readers++;
    for (size_t i = 0; i < formula->node_count; i++)
        for (int j = 0; j < 3 && formula->nodes[i].operation.op != LR_OP_RESULT; j++)
            states[formula->nodes[i].arguments[j]].readers++;
}

static void choose_products(const lr_formula *formula, node_state *states)
{
    for (size_t i = 0; i < formula->node_count; i++)
        for (int j = 0; j < 2 && formula->nodes[i].operation.op == LR_OP_ADD; j++) {
            uint32_t argument = formula->nodes[i].arguments[j];
            if (formula->nodes[argument].operation.op == LR_OP_MUL &&
                states[argument].readers == 1) {
                states[argument].fused = true;
                break;
            }
        }
}

static lr_graph_node with_product_fused(const compiler *self, lr_graph_node node)
{
    for (int j = 0; j < 2; j++) {
        if (!self->states[node.arguments[j]].fused)
            continue;
        const uint32_t *factors = self->formula->nodes[node.arguments[j]].arguments;
        return (lr_graph_node){{.op = LR_OP_MUL_ADD},
                               .arguments = {factors[0], factors[1], node.arguments[1 - j]}};
    }
    return node;
}

static lr_operand read_node(compiler *self, uint32_t index)
{
    const lr_graph_node *node = &self->formula->nodes[index];
    node_state *state = &self->states[index];
    if (node->operation.op == LR_OP_CONSTANT)
        return (lr_operand){LR_NO_INDEX, (float)node->value};
    if (--state->readers == 0)
        self->free_registers[self->free_count++] = state->index;
    return (lr_operand){state->index, 0};
}

static void emit(compiler *self, size_t index)
{
    lr_formula *formula = self->formula;
    lr_graph_node node = with_product_fused(self, formula->nodes[index]);
    lr_instruction *instruction = &formula->instructions[formula->instruction_count++];
    instruction->operation = node.operation;
    for (int j = 0; j < 3; j++)
        instruction->arguments[j] = read_node(self, node.arguments[j]);
    int count = lr_result_count(node.operation.op);
    for (int j = 0; j < count; j++)
        instruction->results[j] = self->states[index + j].index =
            self->free_count ? self->free_registers[--self->free_count]
                             : (uint32_t)formula->register_count++;
    for (int j = 0; j < count; j++)
        if (self->states[index + j].readers == 0)
            self->free_registers[self->free_count++] = instruction->results[j];
}

static bool add_spare(lr_formula *formula, lr_error *error)
{
    size_t bytes = formula->register_count * LR_MIN_REGISTER_BYTES;
    if (bytes <= LR_REGISTER_STACK_BYTES)
        return true;
    formula->spare = lr_alloc_aligned(1, sizeof *formula->spare + bytes, error);
    if (formula->spare)
        atomic_init(&formula->spare->taken, false);
    return formula->spare != NULL;
}

bool lr_formula_compile(lr_formula *formula, lr_error *error)
{
    size_t count = formula->node_count;
    compiler self = {.formula = formula};
    bool ok = (self.states = lr_alloc(count, sizeof *self.states, error)) &&
              (self.free_registers = lr_alloc(count, sizeof *self.free_registers, error)) &&
              (formula->instructions = lr_alloc(count, sizeof *formula->instructions, error));
    if (ok) {
        count_readers(formula, self.states);
        choose_products(formula, self.states);
        for (size_t i = 0; i < count; i++) {
            lr_op op = formula->nodes[i].operation.op;
            if (op != LR_OP_CONSTANT && op != LR_OP_RESULT && !self.states[i].fused)
                emit(&self, i);
        }
        for (size_t i = 0; i < formula->output_count; i++)
            formula->outputs[i] = read_node(&self, formula->output_nodes[i]);
    }
    free(self.states);
    free(self.free_registers);
    return ok && add_spare(formula, error);
}

void *lr_take_registers(const lr_formula *formula)
{
    lr_error ignored;
    while (atomic_exchange(&formula->spare->taken, true)) {
        void *registers =
            lr_alloc_aligned(formula->register_count, LR_MIN_REGISTER_BYTES, &ignored);
        if (registers)
            return registers;
    }
    return formula->spare->bytes;
}

void lr_return_registers(const lr_formula *formula, void *registers)
{
    if (registers == formula->spare->bytes)
        atomic_store(&formula->spare->taken, false);
    else
        lr_free_aligned(registers);
}
