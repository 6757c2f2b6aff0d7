#include "platform/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* macOS refuses to read 2 GiB at once. */
enum { LARGEST_READ = 1 << 30 };

static lr_file_info describe(const struct stat *status)
{
    lr_file_kind kind = S_ISDIR(status->st_mode) ? LR_FILE_FOLDER : LR_FILE_OTHER;
    uint64_t modified = (uint64_t)status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec;
    return (lr_file_info){.kind = S_ISREG(status->st_mode) ? LR_FILE_REGULAR : kind,
                          .size = (uint64_t)status->st_size,
                          .modified = (int64_t)modified,
                          .device = (uint64_t)status->st_dev,
                          .index = (uint64_t)status->st_ino};
}

int lr_file_stat(const char *path, lr_file_info *info)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno;
    *info = describe(&status);
    return 0;
}

int lr_file_open(const char *path, int *file, lr_file_info *info)
{
    *file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (*file < 0)
        return errno;
    struct stat status;
    if (fstat(*file, &status) != 0) {
        int cause = errno;
        close(*file);
        *file = -1;
        return cause;
    }
    *info = describe(&status);
    return 0;
}

int lr_file_read(int file, void *bytes, size_t size, size_t *count)
{
    for (*count = 0; *count < size;) {
        size_t left = size - *count;
        ssize_t got = read(file, (char *)bytes + *count, left < LARGEST_READ ? left : LARGEST_READ);
        if (got == 0)
            break;
        if (got > 0)
            *count += (size_t)got;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

void lr_file_close(int file)
{
    close(file);
}

int lr_folder_list(const char *path, bool (*visit)(void *context, const char *name), void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (const struct dirent *entry; (entry = readdir(folder)) && visit(context, entry->d_name);)
        continue;
    closedir(folder);
    return 0;
}

const char *lr_path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool lr_path_is_absolute(const char *path)
{
    return path[0] == '/';
}

lr_errno_text lr_describe_errno(int cause)
{
    lr_errno_text result = {""};
#ifdef __GLIBC__
    char scratch[sizeof result.text];
    snprintf(result.text, sizeof result.text, "%s", strerror_r(cause, scratch, sizeof scratch));
#else
    strerror_r(cause, result.text, sizeof result.text);
#endif
    return result;
}
