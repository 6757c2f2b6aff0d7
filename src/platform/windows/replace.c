/* lr_file_replace. Functions here that return an int give 0 or an errno value. */
#include "platform/files.h"

#include "platform/temporary.h"
#include "platform/windows/win32.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_WRITE = 1 << 30, RENAME_ATTEMPTS = 50 };

static int write_all(HANDLE file, const char *bytes, size_t size)
{
    for (DWORD count; size > 0; bytes += count, size -= count)
        if (!WriteFile(file, bytes, size < LARGEST_WRITE ? size : LARGEST_WRITE, &count, NULL))
            return lr_last_errno();
    return 0;
}

static wchar_t *base_name(wchar_t *path)
{
    for (wchar_t *separator; (separator = wcspbrk(path, L"/\\:"));)
        path = separator + 1;
    return path;
}

/* A drive or a server at the front cannot be created, so only the last folder's failure counts. */
static int create_folders(wchar_t *path)
{
    int cause = 0;
    for (wchar_t *at = path; (at = wcspbrk(at + 1, L"/\\"));) {
        wchar_t separator = *at;
        *at = L'\0';
        cause = CreateDirectoryW(path, NULL) ? 0 : lr_last_errno();
        *at = separator;
    }
    return cause == EEXIST ? 0 : cause;
}

/* Creates a file beside `path` and leaves its name there. */
static int create_temporary(wchar_t path[LR_PATH_MAX], HANDLE *file)
{
    wchar_t *name = base_name(path);
    int cause = EEXIST;
    for (int attempt = 0; attempt < LR_TEMPORARY_ATTEMPTS && cause == EEXIST; attempt++) {
        cause = lr_widen(lr_name_temporary(attempt).text, name, LR_PATH_MAX - (int)(name - path));
        if (cause == 0) {
            *file = CreateFileW(path, GENERIC_WRITE, 0, NULL, CREATE_NEW, 0, NULL);
            cause = *file == INVALID_HANDLE_VALUE ? lr_last_errno() : 0;
        }
    }
    return cause;
}

/* A file that is open cannot be replaced, and viewers and virus scanners open new ones briefly. */
static int rename_patiently(const wchar_t *from, const wchar_t *to)
{
    for (int attempt = 1; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); attempt++) {
        int cause = lr_last_errno();
        if ((cause != EACCES && cause != EBUSY) || attempt == RENAME_ATTEMPTS)
            return cause;
        lr_sleep(0.02);
    }
    return 0;
}

static int replace_file(wchar_t target[LR_PATH_MAX], bool exists, const void *bytes, size_t size)
{
    wchar_t temporary[LR_PATH_MAX];
    memcpy(temporary, target, sizeof temporary);
    HANDLE file = NULL;
    int cause = create_temporary(temporary, &file);
    if (cause == ENOENT) {
        cause = create_folders(target);
        if (cause == 0)
            cause = create_temporary(temporary, &file);
    }
    if (cause != 0)
        return cause;

    cause = write_all(file, bytes, size);
    /* Waiting for the disk is slow, and only worth it if a power cut could lose an old file. */
    if (cause == 0 && exists && !FlushFileBuffers(file))
        cause = lr_last_errno();
    CloseHandle(file);
    if (cause == 0)
        cause = rename_patiently(temporary, target);
    if (cause != 0)
        DeleteFileW(temporary);
    return cause;
}

static int write_in_place(const wchar_t *path, const void *bytes, size_t size)
{
    HANDLE file = CreateFileW(path, GENERIC_WRITE, LR_SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return lr_last_errno();
    int cause = write_all(file, bytes, size);
    CloseHandle(file);
    return cause;
}

static int follow_link(wchar_t path[LR_PATH_MAX])
{
    HANDLE file = CreateFileW(path, 0, LR_SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return lr_last_errno();
    DWORD length = GetFinalPathNameByHandleW(file, path, LR_PATH_MAX, 0);
    int cause = length == 0 ? lr_last_errno() : length < LR_PATH_MAX ? 0 : ENAMETOOLONG;
    CloseHandle(file);
    return cause;
}

int lr_file_replace(const char *path, const void *bytes, size_t size)
{
    if (path[0] == '\0')
        return ENOENT;
    if (*lr_path_base_name(path) == '\0')
        return EISDIR;
    wchar_t target[LR_PATH_MAX];
    int cause = lr_widen(path, target, LR_PATH_MAX);
    if (cause != 0)
        return cause;
    lr_file_info old;
    cause = lr_file_stat(path, &old);
    if (cause != 0)
        return cause == ENOENT ? replace_file(target, false, bytes, size) : cause;
    if (old.kind != LR_FILE_REGULAR)
        return old.kind == LR_FILE_FOLDER ? EISDIR : write_in_place(target, bytes, size);
    DWORD attributes = GetFileAttributesW(target);
    if (attributes & FILE_ATTRIBUTE_READONLY)
        return EACCES;
    cause = attributes & FILE_ATTRIBUTE_REPARSE_POINT ? follow_link(target) : 0;
    return cause != 0 ? cause : replace_file(target, true, bytes, size);
}
