/* Loading a shared library when it is first needed, so that start-up does not pay for it. */
#ifndef LR_PLATFORM_LIBRARY_H
#define LR_PLATFORM_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

/* A library's file name on this system: LR_LIBRARY_NAME("libSDL2-2.0.so.0", "libSDL2-2.0.0.dylib",
 * "SDL2.dll"). */
#if defined(_WIN32)
#define LR_LIBRARY_NAME(on_linux, on_macos, on_windows) on_windows
#elif defined(__APPLE__)
#define LR_LIBRARY_NAME(on_linux, on_macos, on_windows) on_macos
#else
#define LR_LIBRARY_NAME(on_linux, on_macos, on_windows) on_linux
#endif

/* A function to look up, and the offset of its pointer in the caller's struct. */
typedef struct {
    const char *name;
    size_t offset;
} lr_symbol;

/* For lists of functions written as X macros: a member of the struct, and its lr_symbol. */
#define LR_FUNCTION_POINTER(function) __typeof__(function) *(function);
#define LR_SYMBOL(type, function) {#function, offsetof(type, function)},

typedef struct {
    char text[512];
} lr_library_failure;

/* Fills in the struct `functions`, or says why not. The library is never unloaded, and loading it
 * again is cheap. Safe on any thread. */
bool lr_library_load(const char *name, const lr_symbol *symbols, size_t count, void *functions,
                     lr_library_failure *failure);

#endif
