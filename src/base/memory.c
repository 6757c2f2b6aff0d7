#include "base/memory.h"

#include "base/error.h"

#include <string.h>

enum { CACHE_LINE = 64 };

/* Never 0, and SIZE_MAX / 2 (which no allocator grants) on overflow. */
static size_t byte_count(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return SIZE_MAX / 2;
    return bytes ? bytes : 1;
}

/* Large blocks are read at random, and with small pages each read would miss the TLB. */
static void *granted(void *memory, size_t bytes, lr_error *error)
{
    if (memory)
        lr_prefer_huge_pages(memory, bytes);
    else
        lr_fail_memory(error);
    return memory;
}

void *lr_alloc(size_t count, size_t size, lr_error *error)
{
    return granted(calloc(1, byte_count(count, size)), count * size, error);
}

void *lr_alloc_raw(size_t count, size_t size, lr_error *error)
{
    return granted(malloc(byte_count(count, size)), count * size, error);
}

void *lr_alloc_aligned(size_t count, size_t size, lr_error *error)
{
    size_t lines = (byte_count(count, size) - 1) / CACHE_LINE + 1;
    return granted(lr_system_alloc_aligned(CACHE_LINE, lines * CACHE_LINE), count * size, error);
}

void *lr_duplicate(const void *items, size_t count, size_t size, lr_error *error)
{
    void *copy = lr_alloc_raw(count, size, error);
    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

bool lr_reserve(void *items, size_t *capacity, size_t needed, size_t size, lr_error *error)
{
    if (needed <= *capacity)
        return true;
    size_t grown = *capacity + *capacity / 2 + 8;
    if (grown < needed)
        grown = needed;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = realloc(memory, byte_count(grown, size));
    if (!memory)
        return lr_fail_memory(error);
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}

void lr_buffer_free(lr_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (lr_buffer){0};
}

void *lr_handle_create(size_t size, void (*clear)(void *self), lr_error *error)
{
    lr_handle *handle = lr_alloc(1, size, error);
    if (handle) {
        atomic_init(&handle->references, 1);
        handle->clear = clear;
    }
    return handle;
}

void *lr_retain(void *handle)
{
    if (handle)
        atomic_fetch_add_explicit(&((lr_handle *)handle)->references, 1, memory_order_relaxed);
    return handle;
}

void lr_release(void *handle)
{
    lr_handle *self = handle;
    if (!self || atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) != 1)
        return;
    if (self->clear)
        self->clear(self);
    free(self);
}
