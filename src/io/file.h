/* Whole files and their names. Writing is lr_write_file, in luaray.h. */
#ifndef LR_IO_FILE_H
#define LR_IO_FILE_H

#include "luaray.h"
#include "platform/files.h"

/* Opens a regular file for lr_file_read. On failure, *file is -1. */
bool lr_open_file(const char *path, int *file, lr_file_info *info, lr_error *error);

/* Reads a regular file, and puts a NUL after its `size` bytes. An error names path and cause. */
bool lr_read_file(const char *path, lr_buffer *contents, lr_error *error);

/* What follows the last dot of the base name, or "". */
const char *lr_path_extension(const char *path);

/* Only ASCII letters have a case here, whatever the locale. */
bool lr_equal_ignoring_case(const char *a, const char *b);

/* Sets "cannot ACTION 'PATH': CAUSE" from an errno value, and returns false. */
bool lr_fail_file(lr_error *error, const char *action, const char *path, int cause);

#endif
