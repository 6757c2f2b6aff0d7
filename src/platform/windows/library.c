#include "platform/library.h"

#include "platform/windows/win32.h"

#include <stdio.h>
#include <string.h>

bool lr_library_load(const char *name, const lr_symbol *symbols, size_t count, void *functions,
                     lr_library_failure *failure)
{
    wchar_t wide[LR_PATH_MAX];
    HMODULE library = lr_widen(name, wide, LR_PATH_MAX) == 0 ? LoadLibraryW(wide) : NULL;
    if (!library) {
        snprintf(failure->text, sizeof failure->text,
                 "%s, or a library that it needs, is not on PATH (error %lu)", name,
                 GetLastError());
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        FARPROC function = GetProcAddress(library, symbols[i].name);
        if (!function) {
            snprintf(failure->text, sizeof failure->text, "%s has no function %s", name,
                     symbols[i].name);
            return false;
        }
        memcpy((char *)functions + symbols[i].offset, &function, sizeof function);
    }
    return true;
}
