/* What the files of this folder share: <windows.h>, and translation to its text and from its
 * errors. */
#ifndef LR_PLATFORM_WINDOWS_WIN32_H
#define LR_PLATFORM_WINDOWS_WIN32_H

#include "platform/files.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { LR_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* Returns 0 or an errno value. Text that is not UTF-8 is taken to be in the system's code page,
 * which is how lua.exe passes on its arguments. */
int lr_widen(const char *text, wchar_t *wide, int capacity);
bool lr_narrow(const wchar_t *wide, char *text, int capacity);

/* GetLastError, as an errno value. */
int lr_last_errno(void);

#endif
