/* Numbers distinct names from 0, in the order they are first met. */
#ifndef LR_IO_MODEL_NAMES_H
#define LR_IO_MODEL_NAMES_H

#include "base/memory.h"

/* Starts as {0}. */
typedef struct {
    LR_ARRAY(char *) list;
    uint32_t *slots; /* open addressing: a name's number plus 1, or 0 */
    size_t slot_count;
} lr_names;

/* LR_NO_INDEX if it is not there. */
uint32_t lr_names_find(const lr_names *names, const char *name);
/* Adds a copy of the name if it is new. */
bool lr_names_add(lr_names *names, const char *name, uint32_t *number, lr_error *error);
void lr_names_free(lr_names *names);

#endif
