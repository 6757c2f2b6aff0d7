#include "platform/terminal_query.h"

#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { PATIENCE = 3 }; /* tenths of a second */

static size_t converse(int terminal, const char *query, char last, char *reply, size_t room)
{
    int typed = 0;
    if (ioctl(terminal, FIONREAD, &typed) != 0 || typed > 0 ||
        write(terminal, query, strlen(query)) < 0)
        return 0;
    size_t length = 0;
    while (length < room && read(terminal, reply + length, 1) == 1 && reply[length++] != last)
        continue;
    return length;
}

size_t lr_terminal_ask(const char *query, char last, char *reply, size_t room)
{
    if (tcgetpgrp(STDOUT_FILENO) != getpgrp())
        return 0;
    int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (terminal < 0)
        return 0;
    size_t length = 0;
    struct termios usual;
    if (tcgetattr(terminal, &usual) == 0) {
        struct termios raw = usual;
        raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        raw.c_cc[VMIN] = 0;
        raw.c_cc[VTIME] = PATIENCE;
        if (tcsetattr(terminal, TCSANOW, &raw) == 0)
            length = converse(terminal, query, last, reply, room);
        tcsetattr(terminal, TCSANOW, &usual);
    }
    close(terminal);
    return length;
}
