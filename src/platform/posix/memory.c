#include "platform/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

void *lr_system_alloc_aligned(size_t alignment, size_t bytes)
{
    return aligned_alloc(alignment, bytes);
}

void lr_free_aligned(void *memory)
{
    free(memory);
}

void lr_prefer_huge_pages(void *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t huge_page = 2 << 20;
    size_t lead = -(uintptr_t)memory % huge_page;
    if (bytes >= lead + huge_page)
        madvise((char *)memory + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}
