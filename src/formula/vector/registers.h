/* Where an interpreter keeps its registers. Each holds a run of vectors, so that an instruction is
 * decoded once for many points. */
#ifndef LR_FORMULA_VECTOR_REGISTERS_H
#define LR_FORMULA_VECTOR_REGISTERS_H

#include "base/simd.h"
#include "formula/program.h"

/* Longer runs gain nothing, and registers past this many bytes leave the first-level cache. */
enum { LONGEST_RUN = 256, CACHED_REGISTER_BYTES = 24 << 10 };

typedef struct {
    _Alignas(64) unsigned char stack[LR_REGISTER_STACK_BYTES];
    void *memory;
    size_t length; /* of each register, in items */
} register_file;

/* An item is what one vector of points needs in a register. */
static inline void open_registers(register_file *file, const lr_formula *formula, size_t item_size)
{
    size_t bytes = formula->register_count * item_size;
    size_t length = CACHED_REGISTER_BYTES / (bytes + 1);
    length = length < LONGEST_RUN / LANES ? length : LONGEST_RUN / LANES;
    file->length = length > LR_MIN_REGISTER_VECTORS ? length : LR_MIN_REGISTER_VECTORS;
    file->memory =
        bytes * file->length <= sizeof file->stack ? file->stack : lr_take_registers(formula);
}

static inline void close_registers(register_file *file, const lr_formula *formula)
{
    if (file->memory != file->stack)
        lr_return_registers(formula, file->memory);
}

/* Reading and writing the caller's arrays, which may end inside a vector. `left` counts the floats
 * from `values` on; lanes past them repeat the last. */
INLINE vf load_some(const float *values, size_t left)
{
    if (left >= LANES)
        return vload(values);
    float some[LANES];
    for (size_t i = 0; i < LANES; i++)
        some[i] = values[i < left ? i : left - 1];
    return vload(some);
}

INLINE void store_some(void *values, size_t left, vf vector)
{
    if (left >= LANES) {
        vstore(values, vector);
        return;
    }
    float some[LANES];
    vstore(some, vector);
    memcpy(values, some, left * sizeof(float));
}

#endif
