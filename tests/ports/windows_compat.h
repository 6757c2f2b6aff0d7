/* The POSIX functions that the C tests use and MinGW-w64 lacks. Included before each of them. */
#ifndef TESTS_WINDOWS_COMPAT_H
#define TESTS_WINDOWS_COMPAT_H

#include <direct.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

static inline char *mkdtemp(char *name)
{
    return _mktemp(name) && _mkdir(name) == 0 ? name : NULL;
}

static inline int setenv(const char *name, const char *value, int overwrite)
{
    return !overwrite && getenv(name) ? 0 : _putenv_s(name, value);
}

static inline int unsetenv(const char *name)
{
    return _putenv_s(name, "");
}

static inline int remove_file_or_folder(const char *path)
{
    return remove(path) == 0 ? 0 : _rmdir(path);
}

#define remove remove_file_or_folder

#endif
