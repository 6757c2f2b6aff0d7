#include "io/file.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "base/memory.h"
#include "platform/files.h"

#include <errno.h>
#include <string.h>

bool lr_fail_file(lr_error *error, const char *action, const char *path, int cause)
{
    /* The path is cut short so that the cause always fits. */
    return lr_fail(error, cause == ENOMEM ? LR_ERROR_MEMORY : LR_ERROR_FILE,
                   "cannot %s '%.800s': %s", action, path, lr_describe_errno(cause).text);
}

bool lr_open_file(const char *path, int *file, lr_file_info *info, lr_error *error)
{
    int cause = lr_file_open(path, file, info);
    if (cause != 0)
        return lr_fail_file(error, "read", path, cause);
    if (info->kind == LR_FILE_REGULAR)
        return true;
    lr_file_close(*file);
    *file = -1;
    if (info->kind == LR_FILE_FOLDER)
        return lr_fail_file(error, "read", path, EISDIR);
    return lr_fail(error, LR_ERROR_FILE, "cannot read '%s': not a regular file", path);
}

static bool read_in_steps(int file, const char *path, lr_buffer *contents, size_t expected,
                          lr_error *error)
{
    const size_t step = 16 << 20; /* Ctrl-C is noticed between steps */
    for (size_t count = step; count == step; contents->size += count) {
        size_t left = expected - contents->size;
        int cause =
            lr_file_read(file, contents->bytes + contents->size, left < step ? left : step, &count);
        if (cause != 0)
            return lr_fail_file(error, "read", path, cause);
        if (!lr_keep_going(error))
            return false;
    }
    contents->bytes[contents->size] = '\0';
    return true;
}

bool lr_read_file(const char *path, lr_buffer *contents, lr_error *error)
{
    int file;
    lr_file_info info;
    if (!lr_open_file(path, &file, &info, error))
        return false;
    lr_buffer buffer = {.bytes = lr_alloc_raw(info.size + 1, 1, error)};
    bool done = buffer.bytes ? read_in_steps(file, path, &buffer, info.size, error)
                             : lr_fail_within(error, "cannot read '%s': ", path);
    lr_file_close(file);
    if (done)
        *contents = buffer;
    else
        lr_buffer_free(&buffer);
    return done;
}

bool lr_write_file(const char *path, const void *bytes, size_t size, lr_error *error)
{
    int cause = lr_file_replace(path, bytes, size);
    return cause == 0 || lr_fail_file(error, "write", path, cause);
}

const char *lr_path_extension(const char *path)
{
    const char *dot = strrchr(lr_path_base_name(path), '.');
    return dot ? dot + 1 : "";
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool lr_equal_ignoring_case(const char *a, const char *b)
{
    for (; lower_case(*a) == lower_case(*b); a++, b++) {
        if (*a == '\0')
            return true;
    }
    return false;
}
