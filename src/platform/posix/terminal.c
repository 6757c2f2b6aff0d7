#include "platform/terminal.h"

#include <sys/ioctl.h>

bool lr_terminal_measure(FILE *stream, lr_terminal_size *size)
{
    struct winsize window;
    if (ioctl(fileno(stream), TIOCGWINSZ, &window) != 0)
        return false;
    /* 0 means that nobody has told the terminal its size. */
    *size = (lr_terminal_size){.columns = window.ws_col ? window.ws_col : 80,
                               .rows = window.ws_row ? window.ws_row : 24,
                               .width = window.ws_xpixel,
                               .height = window.ws_ypixel};
    return true;
}

void lr_terminal_write(FILE *stream, const char *text, size_t size)
{
    fwrite(text, 1, size, stream);
    fflush(stream);
}
