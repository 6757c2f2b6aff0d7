/* Files and folders. Paths are UTF-8. A function that returns an int gives 0 or an errno value.
 * io/file.h has the same for whole files, with messages. */
#ifndef LR_PLATFORM_FILES_H
#define LR_PLATFORM_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LR_PATH_MAX = 4096 };

typedef enum { LR_FILE_REGULAR, LR_FILE_FOLDER, LR_FILE_OTHER } lr_file_kind;

typedef struct {
    lr_file_kind kind;
    uint64_t size;
    int64_t modified;       /* nanoseconds since 1970 */
    uint64_t device, index; /* equal for two names of one file */
} lr_file_info;

int lr_file_stat(const char *path, lr_file_info *info);

/* Opens a descriptor for reading. A named pipe does not make it wait: check info->kind. */
int lr_file_open(const char *path, int *file, lr_file_info *info);
/* *count is less than `size` only at the end of the file. */
int lr_file_read(int file, void *bytes, size_t size, size_t *count);
void lr_file_close(int file);

/* Readers see all of the old file or all of the new. Creates missing folders, follows links, and
 * appends to what cannot be replaced, such as a pipe or a device. */
int lr_file_replace(const char *path, const void *bytes, size_t size);

/* Calls `visit` with the name of each entry, until it returns false. */
int lr_folder_list(const char *path, bool (*visit)(void *context, const char *name), void *context);

/* What follows the last separator, which on Windows may be a backslash or a drive's colon. */
const char *lr_path_base_name(const char *path);
bool lr_path_is_absolute(const char *path);

typedef struct {
    char text[128];
} lr_errno_text;

/* strerror, safe on any thread. */
lr_errno_text lr_describe_errno(int cause);

#endif
