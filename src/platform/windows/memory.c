#include "platform/memory.h"

#include <malloc.h>

void *lr_system_alloc_aligned(size_t alignment, size_t bytes)
{
    return _aligned_malloc(bytes, alignment);
}

void lr_free_aligned(void *memory)
{
    _aligned_free(memory);
}

/* Large pages need a privilege that users do not have. */
void lr_prefer_huge_pages(void *memory, size_t bytes)
{
    (void)memory, (void)bytes;
}
