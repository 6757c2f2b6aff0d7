/* Lists of the paths that a stage is to work on. */
#ifndef LR_KERNEL_SLOT_LIST_H
#define LR_KERNEL_SLOT_LIST_H

#include "kernel/kernel.h"
#include "kernel/record.h"

enum { SLOTS = LR_BATCH_SIZE + LANES };

/* Once closed, a list is padded to a whole vector with copies of its last slot. A copy computes and
 * stores the same values as the original, so only appending needs a mask. */
typedef struct {
    _Alignas(64) uint32_t slots[SLOTS];
    size_t count;
} slot_list;

INLINE void pad_slots(uint32_t *slots, size_t count)
{
    if (count)
        vstore_u(slots + count, vsplat_u(slots[count - 1]));
}

INLINE void close_list(slot_list *list)
{
    pad_slots(list->slots, list->count);
}

INLINE void append(slot_list *list, vm chosen, vu slots)
{
    list->count += vcompress(list->slots + list->count, chosen, slots);
}

INLINE void copy_list(slot_list *to, const slot_list *from)
{
    to->count = from->count;
    memcpy(to->slots, from->slots, from->count * sizeof *from->slots);
    close_list(to);
}

#endif
