#include "platform/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static bool fail(lr_library_failure *failure)
{
    snprintf(failure->text, sizeof failure->text, "%s", dlerror());
    return false;
}

bool lr_library_load(const char *name, const lr_symbol *symbols, size_t count, void *functions,
                     lr_library_failure *failure)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return fail(failure);
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, symbols[i].name);
        if (!function)
            return fail(failure);
        memcpy((char *)functions + symbols[i].offset, &function, sizeof function);
    }
    return true;
}
