/* lr_file_replace. Functions here that return an int give 0 or an errno value. */
#include "platform/files.h"

#include "platform/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };
/* macOS refuses to write 2 GiB at once. */
enum { LARGEST_WRITE = 1 << 30 };

#ifdef __APPLE__
#define fdatasync fsync
#endif

static int write_all(int file, const unsigned char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t count = write(file, bytes, size < LARGEST_WRITE ? size : LARGEST_WRITE);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return count < 0 ? errno : ENOSPC;
        bytes += count;
        size -= (size_t)count;
    }
    return 0;
}

/* Network file systems report a full disk only on closing. */
static int close_after(int file, int cause)
{
    return close(file) != 0 && cause == 0 && errno != EINTR ? errno : cause;
}

static int write_in_place(const char *path, const void *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
    return file < 0 ? errno : close_after(file, write_all(file, bytes, size));
}

/* Puts `name` in place of the last part of `path`, or of all of it if `name` is absolute. */
static int replace_base_name(char path[PATH_MAX], const char *name)
{
    const char *slash = strrchr(path, '/');
    size_t kept = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    size_t size = strlen(name) + 1;
    if (kept + size > PATH_MAX)
        return ENAMETOOLONG;
    memcpy(path + kept, name, size);
    return 0;
}

/* Such a path, where /dev/stdout leads, stands for an open stream even if a file is behind it. */
static bool names_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) == 0)
            return true;
    }
    return false;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(const char *path, char target[PATH_MAX])
{
    target[0] = '\0';
    int cause = replace_base_name(target, path);
    for (int links = 0; cause == 0 && !names_descriptor(target); links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(target, next, sizeof next - 1);
        if (length < 0)
            break;
        next[length] = '\0';
        cause = links < MAX_LINKS ? replace_base_name(target, next) : ELOOP;
    }
    return cause;
}

static int create_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int cause = mkdir(path, 0777) == 0 ? 0 : errno;
        bool exists = cause == 0 || access(path, F_OK) == 0;
        *slash = '/';
        if (!exists)
            return cause;
    }
    return 0;
}

/* Creates a hidden file beside `path` and leaves its name there. mkstemp would ignore the umask. */
static int create_temporary(char path[PATH_MAX], mode_t mode, int *file)
{
    int cause = EEXIST;
    for (int attempt = 0; attempt < LR_TEMPORARY_ATTEMPTS && cause == EEXIST; attempt++) {
        cause = replace_base_name(path, lr_name_temporary(attempt).text);
        if (cause == 0) {
            *file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
            cause = *file < 0 ? errno : 0;
        }
    }
    return cause;
}

/* `old` describes the file that is there now, or is NULL. */
static int replace_file(char *target, const struct stat *old, const void *bytes, size_t size)
{
    /* Writing past `ulimit -f` would end the process with SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
        return EFBIG;
    /* Renaming alone would overwrite a read-only file. */
    if (old && faccessat(AT_FDCWD, target, W_OK, AT_EACCESS) != 0)
        return errno;

    char temporary[PATH_MAX];
    memcpy(temporary, target, strlen(target) + 1);
    mode_t mode = old ? old->st_mode & 0777 : 0666;
    int file = -1;
    int cause = create_temporary(temporary, mode, &file);
    if (cause == ENOENT) {
        cause = create_folders(target);
        if (cause == 0)
            cause = create_temporary(temporary, mode, &file);
    }
    if (cause != 0)
        return cause;

    cause = write_all(file, bytes, size);
    if (cause == 0 && old) {
        (void)fchmod(file, mode); /* undoes the umask, where the file system has modes */
        /* Waiting for the disk is slow, and only worth it if a power cut could lose an old file. */
        if (fdatasync(file) != 0 && errno != EINVAL)
            cause = errno;
    }
    cause = close_after(file, cause);
    if (cause == 0 && rename(temporary, target) != 0)
        cause = errno;
    if (cause != 0)
        unlink(temporary);
    return cause;
}

int lr_file_replace(const char *path, const void *bytes, size_t size)
{
    if (path[0] == '\0')
        return ENOENT;
    if (path[strlen(path) - 1] == '/')
        return EISDIR;
    char target[PATH_MAX];
    int cause = follow_links(path, target);
    if (cause != 0)
        return cause;
    struct stat old;
    if (stat(target, &old) != 0)
        return errno == ENOENT ? replace_file(target, NULL, bytes, size) : errno;
    if (!S_ISREG(old.st_mode) || names_descriptor(target))
        return write_in_place(target, bytes, size);
    return replace_file(target, &old, bytes, size);
}
