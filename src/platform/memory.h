/* What malloc does not offer everywhere. base/memory.h is the interface to use. */
#ifndef LR_PLATFORM_MEMORY_H
#define LR_PLATFORM_MEMORY_H

#include <stddef.h>

/* `bytes` is a multiple of `alignment`. Windows cannot give such a block back with free(). */
void *lr_system_alloc_aligned(size_t alignment, size_t bytes);
void lr_free_aligned(void *memory);

/* Asks for huge pages under the block, where the system grants them on request. */
void lr_prefer_huge_pages(void *memory, size_t bytes);

#endif
