/* A finished formula: its graph, and the instructions that the interpreters run. */
#ifndef LR_FORMULA_PROGRAM_H
#define LR_FORMULA_PROGRAM_H

#include "formula/graph.h"

enum { LR_MAX_OUTPUTS = 4 };

/* Masks for lr_formula_inputs. */
#define LR_USES_VECTOR(first) (7U << (first))
#define LR_USES_UV (3U << LR_INPUT_U)

typedef struct {
    uint32_t index; /* of a register, or LR_NO_INDEX for the constant */
    float constant;
} lr_operand;

typedef struct {
    lr_operation operation;
    lr_operand arguments[3];
    uint32_t results[LR_MAX_RESULTS]; /* registers; they may be those of the arguments */
} lr_instruction;

/* An interpreter's registers are on the stack if this many vectors of each fit in so many bytes. */
enum { LR_MIN_REGISTER_VECTORS = 4, LR_REGISTER_STACK_BYTES = 48 << 10 };
/* That many intervals, of three vectors of the widest kind each. */
enum { LR_MIN_REGISTER_BYTES = LR_MIN_REGISTER_VECTORS * 3 * 64 };

typedef struct {
    atomic_bool taken;
    _Alignas(64) unsigned char bytes[];
} lr_spare_registers;

struct lr_formula {
    lr_handle handle;
    lr_graph_node *nodes; /* only those that the outputs need; each retains its source */
    size_t node_count, output_count;
    uint32_t output_nodes[LR_MAX_OUTPUTS];
    lr_instruction *instructions;
    size_t instruction_count, register_count;
    lr_operand outputs[LR_MAX_OUTPUTS];
    uint32_t inputs;
    lr_key key;
    /* For a formula too large for the stack, so that it can still run when memory is short. */
    lr_spare_registers *spare;
};

/* lr_formula_create, for up to LR_MAX_OUTPUTS outputs and with any inputs. */
lr_formula *lr_formula_finish(lr_recorder *recorder, const lr_term *outputs, size_t count,
                              lr_error *error);
/* Fills in the instructions, registers and outputs from the nodes. */
bool lr_formula_compile(lr_formula *formula, lr_error *error);
/* Records one node anew on other inputs, and sets its entries of `terms` from earlier ones. */
void lr_replay_node(lr_recorder *recorder, const lr_formula *formula, size_t index,
                    const lr_term *inputs, lr_term *terms);

/* Room for the registers of a formula that has a `spare`. It cannot fail. */
void *lr_take_registers(const lr_formula *formula);
void lr_return_registers(const lr_formula *formula, void *registers);

#endif
