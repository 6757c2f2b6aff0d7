#include "io/model/names.h"

#include <string.h>

/* Where the name is, or else where it belongs. */
static uint32_t *slot_of(const lr_names *names, const char *name)
{
    for (uint64_t probe = lr_key_of_bytes(name, strlen(name)).low;; probe++) {
        uint32_t *slot = &names->slots[probe % names->slot_count];
        if (*slot == 0 || strcmp(names->list.items[*slot - 1], name) == 0)
            return slot;
    }
}

static bool grow(lr_names *names, lr_error *error)
{
    size_t slot_count = 2 * names->slot_count + 16;
    uint32_t *slots = lr_alloc(slot_count, sizeof *slots, error);
    if (!slots)
        return false;
    free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    for (uint32_t i = 0; i < names->list.count; i++)
        *slot_of(names, names->list.items[i]) = i + 1;
    return true;
}

uint32_t lr_names_find(const lr_names *names, const char *name)
{
    uint32_t slot = names->slots ? *slot_of(names, name) : 0;
    return slot ? slot - 1 : LR_NO_INDEX;
}

bool lr_names_add(lr_names *names, const char *name, uint32_t *number, lr_error *error)
{
    if (2 * names->list.count >= names->slot_count && !grow(names, error))
        return false;
    uint32_t *slot = slot_of(names, name);
    if (*slot == 0) {
        char *copy = lr_duplicate(name, strlen(name) + 1, 1, error);
        if (!copy || !lr_array_push(&names->list, copy, error)) {
            free(copy);
            return false;
        }
        *slot = (uint32_t)names->list.count;
    }
    *number = *slot - 1;
    return true;
}

void lr_names_free(lr_names *names)
{
    for (size_t i = 0; i < names->list.count; i++)
        free(names->list.items[i]);
    free(names->list.items);
    free(names->slots);
}
