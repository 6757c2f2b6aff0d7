/* The POSIX functions that the C tests use and MinGW-w64 lacks. Included before each of them. */
#ifndef TESTS_WINDOWS_COMPAT_H
#define TESTS_WINDOWS_COMPAT_H

#include <direct.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static inline void *memmem(const void *text, size_t size, const void *word, size_t length)
{
    for (size_t i = 0; i + length <= size; i++)
        if (memcmp((const char *)text + i, word, length) == 0)
            return (char *)text + i;
    return NULL;
}

static inline char *strsep(char **rest, const char *separators)
{
    char *word = *rest;
    *rest = word ? strpbrk(word, separators) : NULL;
    if (*rest)
        *(*rest)++ = '\0';
    return word;
}

/* Declared here, because the macros of <windows.h> clash with the tests' names. */
__declspec(dllimport) int CreateHardLinkA(const char *name, const char *target, void *reserved);

static inline int link(const char *target, const char *name)
{
    return CreateHardLinkA(name, target, NULL) ? 0 : -1;
}

static inline int remove_file_or_folder(const char *path)
{
    return remove(path) == 0 ? 0 : _rmdir(path);
}

#define remove remove_file_or_folder

#endif
