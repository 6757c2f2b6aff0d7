/* Naming the hidden file that lr_file_replace writes before it renames it. */
#ifndef LR_PLATFORM_TEMPORARY_H
#define LR_PLATFORM_TEMPORARY_H

#include "platform/clock.h"
#include "platform/process.h"

#include <inttypes.h>
#include <stdio.h>

enum { LR_TEMPORARY_ATTEMPTS = 100 };

typedef struct {
    char text[40];
} lr_temporary_name;

/* Exclusive creation is what keeps writers apart, on any machine. The name only makes a second
 * attempt rare. */
static inline lr_temporary_name lr_name_temporary(int attempt)
{
    lr_temporary_name name;
    uint64_t origin = (uint64_t)(lr_now() * 1e9) ^ (uintptr_t)&name ^ (lr_process_id() << 40);
    snprintf(name.text, sizeof name.text, ".luaray-%016" PRIx64 ".tmp", origin + attempt);
    return name;
}

#endif
