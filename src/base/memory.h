/* Allocation that checks sizes and reports failure. Give it back with free(). */
#ifndef LR_BASE_MEMORY_H
#define LR_BASE_MEMORY_H

#include "luaray.h"
#include "platform/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A count of 0 still gives a pointer. lr_alloc zeroes; lr_alloc_raw does not. */
void *lr_alloc(size_t count, size_t size, lr_error *error);
void *lr_alloc_raw(size_t count, size_t size, lr_error *error);
/* On a cache line's boundary, and not zeroed. Give it back with lr_free_aligned. */
void *lr_alloc_aligned(size_t count, size_t size, lr_error *error);
void *lr_duplicate(const void *items, size_t count, size_t size, lr_error *error);

/* Grows the array whose pointer is at `items` (a T **) to hold at least `needed` items. */
bool lr_reserve(void *items, size_t *capacity, size_t needed, size_t size, lr_error *error);

/* A growable array; starts as {0}. */
#define LR_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `extra` more items. */
#define lr_array_reserve(array, extra, error)                                                      \
    ((array)->count + (extra) <= (array)->capacity ||                                              \
     lr_reserve(&(array)->items, &(array)->capacity, (array)->count + (extra),                     \
                sizeof *(array)->items, error))

#define lr_array_push(array, item, error)                                                          \
    (lr_array_reserve(array, 1, error) && ((array)->items[(array)->count++] = (item), true))

/* The first member of every reference-counted type. */
typedef struct {
    atomic_size_t references;
    void (*clear)(void *self); /* frees what the object holds, but not the object; may be NULL */
} lr_handle;

/* A zeroed object of `size` bytes that begins with an lr_handle holding one reference. */
void *lr_handle_create(size_t size, void (*clear)(void *self), lr_error *error);

#endif
