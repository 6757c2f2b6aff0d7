#include "platform/files.h"

#include "platform/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>

enum { LARGEST_READ = 1 << 30 };

static uint64_t join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static lr_file_info describe(HANDLE handle)
{
    const uint64_t year_1970 = 116444736000000000; /* in steps of 100 ns since 1601 */
    BY_HANDLE_FILE_INFORMATION file;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file))
        return (lr_file_info){.kind = LR_FILE_OTHER};
    FILETIME time = file.ftLastWriteTime;
    return (lr_file_info){
        .kind = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? LR_FILE_FOLDER : LR_FILE_REGULAR,
        .size = join(file.nFileSizeHigh, file.nFileSizeLow),
        .modified = (int64_t)((join(time.dwHighDateTime, time.dwLowDateTime) - year_1970) * 100),
        .device = file.dwVolumeSerialNumber,
        .index = join(file.nFileIndexHigh, file.nFileIndexLow)};
}

/* The flag for backups is what lets a folder be opened. */
static int open_handle(const char *path, DWORD access, HANDLE *handle, lr_file_info *info)
{
    wchar_t wide[LR_PATH_MAX];
    int cause = lr_widen(path, wide, LR_PATH_MAX);
    if (cause != 0)
        return cause;
    *handle = CreateFileW(wide, access, LR_SHARE_ALL, NULL, OPEN_EXISTING,
                          FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (*handle == INVALID_HANDLE_VALUE)
        return lr_last_errno();
    *info = describe(*handle);
    return 0;
}

int lr_file_stat(const char *path, lr_file_info *info)
{
    HANDLE handle = NULL;
    int cause = open_handle(path, FILE_READ_ATTRIBUTES, &handle, info);
    if (cause == 0)
        CloseHandle(handle);
    return cause;
}

int lr_file_open(const char *path, int *file, lr_file_info *info)
{
    HANDLE handle = NULL;
    *file = -1;
    int cause = open_handle(path, GENERIC_READ, &handle, info);
    if (cause != 0)
        return cause;
    *file = _open_osfhandle((intptr_t)handle, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
    if (*file >= 0)
        return 0;
    CloseHandle(handle);
    return EMFILE;
}

int lr_file_read(int file, void *bytes, size_t size, size_t *count)
{
    for (*count = 0; *count < size;) {
        size_t left = size - *count;
        int got = _read(file, (char *)bytes + *count, left < LARGEST_READ ? left : LARGEST_READ);
        if (got <= 0)
            return got < 0 ? errno : 0;
        *count += (size_t)got;
    }
    return 0;
}

void lr_file_close(int file)
{
    _close(file);
}

int lr_folder_list(const char *path, bool (*visit)(void *context, const char *name), void *context)
{
    wchar_t pattern[LR_PATH_MAX + 2];
    int cause = lr_widen(path, pattern, LR_PATH_MAX);
    if (cause != 0)
        return cause;
    memcpy(pattern + wcslen(pattern), L"/*", sizeof L"/*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return lr_last_errno();
    char name[3 * MAX_PATH];
    while (lr_narrow(entry.cFileName, name, sizeof name) && visit(context, name) &&
           FindNextFileW(search, &entry))
        continue;
    FindClose(search);
    return 0;
}

static bool has_drive(const char *path)
{
    return (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':';
}

const char *lr_path_base_name(const char *path)
{
    const char *name = has_drive(path) ? path + 2 : path;
    for (const char *separator; (separator = strpbrk(name, "/\\"));)
        name = separator + 1;
    return name;
}

bool lr_path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || has_drive(path);
}

lr_errno_text lr_describe_errno(int cause)
{
    lr_errno_text result = {""};
    strerror_s(result.text, sizeof result.text, cause);
    return result;
}
