#include "platform/process.h"

#include "platform/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <crt_externs.h>
#define environ (*_NSGetEnviron()) /* a loaded module cannot name the variable itself */
#endif

uint64_t lr_process_id(void)
{
    return (uint64_t)getpid();
}

bool lr_sigint_is_caught(void)
{
    struct sigaction action;
    return sigaction(SIGINT, NULL, &action) == 0 && action.sa_handler != SIG_DFL;
}

/* Our end of the child's input, and then its own three streams. */
enum { FEED, CHILD_STDIN, CHILD_STDOUT, CHILD_STDERR, DESCRIPTOR_COUNT };
enum { PATIENCE_MS = 100 };

struct lr_child {
    int fds[DESCRIPTOR_COUNT]; /* -1 where closed */
    pid_t id;                  /* 0 once it has exited */
};

static void close_descriptor(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Input is a socket, since only a socket can refuse SIGPIPE without touching the host's signals.
 * Output goes to files with no name: they never fill up and block, they can be rewound, and a kill
 * leaves nothing behind. */
#ifdef __linux__
static bool open_input(int fds[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) == 0;
}

static int open_output(void)
{
    return memfd_create("luaray", MFD_CLOEXEC);
}
#else
static bool open_input(int fds[2])
{
    const int on = 1;
    return socketpair(AF_UNIX, SOCK_STREAM, 0, fds) == 0 &&
           fcntl(fds[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(fds[1], F_SETFD, FD_CLOEXEC) == 0 &&
           setsockopt(fds[0], SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on) == 0;
}

static int open_output(void)
{
    FILE *file = tmpfile();
    if (!file)
        return -1;
    int fd = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    fclose(file);
    return fd;
}
#endif

static int spawn(lr_child *child, char *const *argv)
{
    int *fds = child->fds;
    if (!open_input(&fds[FEED]) || fcntl(fds[FEED], F_SETFL, O_NONBLOCK) != 0)
        return errno;
    for (int i = CHILD_STDOUT; i <= CHILD_STDERR; i++) {
        fds[i] = open_output();
        if (fds[i] < 0)
            return errno;
    }

    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO && !failure; fd++)
        failure = posix_spawn_file_actions_adddup2(&actions, fds[CHILD_STDIN + fd], fd);
    pid_t id = 0;
    if (!failure)
        failure = posix_spawnp(&id, argv[0], &actions, NULL, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    child->id = failure ? 0 : id;
    close_descriptor(&fds[CHILD_STDIN]);
    return failure;
}

int lr_child_start(char *const *argv, lr_child **child)
{
    *child = malloc(sizeof **child);
    if (!*child)
        return ENOMEM;
    **child = (lr_child){.fds = {-1, -1, -1, -1}};
    int failure = spawn(*child, argv);
    if (failure) {
        lr_child_free(*child);
        *child = NULL;
    }
    return failure;
}

int lr_child_write(lr_child *child, const void *bytes, size_t size, size_t *count)
{
    struct pollfd feed = {.fd = child->fds[FEED], .events = POLLOUT};
    poll(&feed, 1, PATIENCE_MS);
    ssize_t sent = send(feed.fd, bytes, size, MSG_NOSIGNAL);
    *count = sent > 0 ? (size_t)sent : 0;
    return sent >= 0 || errno == EINTR || errno == EAGAIN ? 0 : errno;
}

bool lr_child_wait(lr_child *child, int *status)
{
    /* Closing would not do: a fork of the host may hold a copy of the descriptor. */
    shutdown(child->fds[FEED], SHUT_WR);
    int outcome = 0; /* stays so if the host has reaped the child first */
    for (int waited = 0; child->id && waitpid(child->id, &outcome, WNOHANG) == 0; waited++) {
        if (waited == PATIENCE_MS)
            return false;
        lr_sleep(0.001);
    }
    child->id = 0;
    *status = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : 128 + WTERMSIG(outcome);
    return true;
}

int lr_child_output(lr_child *child, lr_child_stream stream, int *file, size_t *size)
{
    *file = child->fds[stream == LR_CHILD_STDOUT ? CHILD_STDOUT : CHILD_STDERR];
    off_t end = lseek(*file, 0, SEEK_END);
    if (end < 0 || lseek(*file, 0, SEEK_SET) != 0)
        return errno;
    *size = (size_t)end;
    return 0;
}

void lr_child_free(lr_child *child)
{
    if (!child)
        return;
    if (child->id) {
        kill(child->id, SIGKILL);
        while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    for (int i = 0; i < DESCRIPTOR_COUNT; i++)
        close_descriptor(&child->fds[i]);
    free(child);
}
