#include "platform/process.h"

#include "platform/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMMAND = 32767, PIPE_BYTES = 1 << 16, PATIENCE_MS = 100 };

uint64_t lr_process_id(void)
{
    return GetCurrentProcessId();
}

/* The handler can be read only by replacing it. */
bool lr_sigint_is_caught(void)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    void (*handler)(int) = signal(SIGINT, SIG_IGN);
    signal(SIGINT, handler);
    pthread_mutex_unlock(&turn);
    return handler != SIG_DFL;
}

/* Output goes to temporary files, which never fill up and block. */
typedef struct {
    wchar_t path[MAX_PATH]; /* empty until the file exists */
    int file;
} output;

struct lr_child {
    HANDLE process, feed; /* NULL where closed */
    output outputs[2];
    wchar_t command[LONGEST_COMMAND];
    size_t command_length;
};

static void close_handle(HANDLE *handle)
{
    if (*handle)
        CloseHandle(*handle);
    *handle = NULL;
}

static int open_output(output *self, HANDLE *handle)
{
    wchar_t folder[MAX_PATH];
    if (!GetTempPathW(MAX_PATH, folder) || !GetTempFileNameW(folder, L"lr", 0, self->path))
        return lr_last_errno();
    self->file = _wopen(self->path, _O_RDWR | _O_BINARY);
    if (self->file < 0)
        return errno;
    *handle = (HANDLE)_get_osfhandle(self->file);
    return 0;
}

/* Leaves command_length at LONGEST_COMMAND if there is no room for the final NUL. */
static void append(lr_child *child, wchar_t letter, size_t times)
{
    for (; times > 0 && child->command_length < LONGEST_COMMAND; times--)
        child->command[child->command_length++] = letter;
}

/* A program splits its own command line. Backslashes are plain there, unless a quote follows. */
static void append_quoted(lr_child *child, const wchar_t *word)
{
    append(child, L'"', 1);
    size_t backslashes = 0;
    for (; *word; word++) {
        if (*word == L'"')
            append(child, L'\\', backslashes + 1);
        backslashes = *word == L'\\' ? backslashes + 1 : 0;
        append(child, *word, 1);
    }
    append(child, L'\\', backslashes);
    append(child, L'"', 1);
}

static int append_argument(lr_child *child, const char *argument)
{
    wchar_t word[LR_PATH_MAX + MAX_PATH];
    int cause = lr_widen(argument, word, LR_PATH_MAX);
    if (cause != 0)
        return cause;
    wchar_t *name = wcsstr(word, L"" LR_CHILD_STDOUT_PATH);
    if (name && wcslen(name) == strlen(LR_CHILD_STDOUT_PATH))
        memcpy(name, child->outputs[LR_CHILD_STDOUT].path, MAX_PATH * sizeof *name);
    append(child, L' ', child->command_length > 0);
    append_quoted(child, word);
    return child->command_length < LONGEST_COMMAND ? 0 : E2BIG;
}

/* The child inherits only its three streams. One that got another child's pipe would keep it from
 * ever seeing its input end. */
static int create_process(lr_child *child, HANDLE streams[3])
{
    union {
        char bytes[256];
        void *aligned;
    } list;
    SIZE_T list_size = sizeof list;
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = streams[0],
                                            .hStdOutput = streams[1],
                                            .hStdError = streams[2]},
                            .lpAttributeList = (void *)&list};
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &list_size))
        return lr_last_errno();
    PROCESS_INFORMATION created = {0};
    bool started =
        SetHandleInformation(streams[0], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  streams, 3 * sizeof *streams, NULL, NULL) &&
        CreateProcessW(NULL, child->command, NULL, NULL, TRUE, EXTENDED_STARTUPINFO_PRESENT, NULL,
                       NULL, &start.StartupInfo, &created);
    int cause = started ? 0 : lr_last_errno();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    close_handle(&created.hThread);
    child->process = created.hProcess;
    return cause;
}

static int spawn(lr_child *child, char *const *argv)
{
    HANDLE streams[3] = {NULL};
    int cause = open_output(&child->outputs[LR_CHILD_STDOUT], &streams[1]);
    if (cause == 0)
        cause = open_output(&child->outputs[LR_CHILD_STDERR], &streams[2]);
    for (; *argv && cause == 0; argv++)
        cause = append_argument(child, *argv);
    if (cause != 0)
        return cause;
    if (!CreatePipe(&streams[0], &child->feed, NULL, PIPE_BYTES))
        return lr_last_errno();
    cause = create_process(child, streams);
    CloseHandle(streams[0]);
    return cause;
}

int lr_child_start(char *const *argv, lr_child **child)
{
    *child = calloc(1, sizeof **child);
    if (!*child)
        return ENOMEM;
    (*child)->outputs[LR_CHILD_STDOUT].file = (*child)->outputs[LR_CHILD_STDERR].file = -1;
    int cause = spawn(*child, argv);
    if (cause != 0) {
        lr_child_free(*child);
        *child = NULL;
    }
    return cause;
}

/* This blocks while the pipe is full. Ctrl-C still ends the wait, since it reaches every program on
 * the console. */
int lr_child_write(lr_child *child, const void *bytes, size_t size, size_t *count)
{
    DWORD written = 0;
    bool done =
        WriteFile(child->feed, bytes, size < PIPE_BYTES ? size : PIPE_BYTES, &written, NULL);
    *count = written;
    return done ? 0 : lr_last_errno();
}

bool lr_child_wait(lr_child *child, int *status)
{
    close_handle(&child->feed);
    if (WaitForSingleObject(child->process, PATIENCE_MS) == WAIT_TIMEOUT)
        return false;
    DWORD code = 1;
    GetExitCodeProcess(child->process, &code);
    *status = (int)code;
    return true;
}

int lr_child_output(lr_child *child, lr_child_stream stream, int *file, size_t *size)
{
    *file = child->outputs[stream].file;
    long long end = _lseeki64(*file, 0, SEEK_END);
    if (end < 0 || _lseeki64(*file, 0, SEEK_SET) != 0)
        return errno;
    *size = (size_t)end;
    return 0;
}

void lr_child_free(lr_child *child)
{
    if (!child)
        return;
    if (child->process && TerminateProcess(child->process, 1))
        WaitForSingleObject(child->process, INFINITE);
    close_handle(&child->process);
    close_handle(&child->feed);
    for (output *self = child->outputs; self < child->outputs + 2; self++) {
        if (self->file >= 0)
            _close(self->file);
        if (self->path[0])
            DeleteFileW(self->path);
    }
    free(child);
}
