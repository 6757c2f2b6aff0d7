#include "io/file.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool lr_fail_file(lr_error *error, const char *action, const char *path, int cause)
{
    char text[128];
    /* The path is cut short so that the cause always fits. */
    return lr_fail(error, cause == ENOMEM ? LR_ERROR_MEMORY : LR_ERROR_FILE,
                   "cannot %s '%.800s': %s", action, path, strerror_r(cause, text, sizeof text));
}

static bool read_open_file(int file, const char *path, lr_buffer *contents, lr_error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return lr_fail_file(error, "read", path, errno);
    if (S_ISDIR(status.st_mode))
        return lr_fail_file(error, "read", path, EISDIR);
    if (!S_ISREG(status.st_mode))
        return lr_fail(error, LR_ERROR_FILE, "cannot read '%s': not a regular file", path);

    size_t expected = (size_t)status.st_size, size = 0;
    unsigned char *bytes = lr_alloc_raw(expected + 1, 1, error);
    if (!bytes)
        return lr_fail_within(error, "cannot read '%s': ", path);
    while (size < expected) {
        ssize_t count = read(file, bytes + size, expected - size);
        if (count == 0)
            break;
        if (count > 0) {
            size += (size_t)count;
        } else if (errno != EINTR) {
            int cause = errno;
            free(bytes);
            return lr_fail_file(error, "read", path, cause);
        }
    }
    bytes[size] = '\0';
    *contents = (lr_buffer){bytes, size};
    return true;
}

bool lr_read_file(const char *path, lr_buffer *contents, lr_error *error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (file < 0)
        return lr_fail_file(error, "read", path, errno);
    bool done = read_open_file(file, path, contents, error);
    close(file);
    return done;
}

const char *lr_path_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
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
