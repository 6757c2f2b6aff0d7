#include "platform/terminal.h"

#include "platform/windows/win32.h"

#include <io.h>

/* NULL if the stream does not lead to a console. */
static HANDLE console_of(FILE *stream, DWORD *mode)
{
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    return GetConsoleMode(console, mode) ? console : NULL;
}

/* A console prints escape sequences as text until it is told otherwise. */
static bool enable_escapes(HANDLE console, DWORD mode)
{
    return SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool lr_terminal_measure(FILE *stream, lr_terminal_size *size)
{
    DWORD mode;
    HANDLE console = console_of(stream, &mode);
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!console || !GetConsoleScreenBufferInfo(console, &screen) || !enable_escapes(console, mode))
        return false;
    *size = (lr_terminal_size){.columns = screen.srWindow.Right - screen.srWindow.Left + 1,
                               .rows = screen.srWindow.Bottom - screen.srWindow.Top + 1};
    return true;
}

/* As UTF-16, so that the console's code page neither matters nor has to be changed. */
static void write_to_console(HANDLE console, const char *text, size_t size)
{
    enum { PIECE = 4096, LONGEST_CHARACTER = 4 };
    for (size_t count; size > 0; text += count, size -= count) {
        count = size < PIECE ? size : PIECE - LONGEST_CHARACTER;
        while (count < size && count < PIECE && (text[count] & 0xC0) == 0x80)
            count++;
        wchar_t wide[PIECE];
        DWORD length = (DWORD)MultiByteToWideChar(CP_UTF8, 0, text, (int)count, wide, PIECE);
        WriteConsoleW(console, wide, length, &length, NULL);
    }
}

void lr_terminal_write(FILE *stream, const char *text, size_t size)
{
    DWORD mode;
    HANDLE console = console_of(stream, &mode);
    if (!console)
        fwrite(text, 1, size, stream);
    fflush(stream);
    if (console) {
        enable_escapes(console, mode);
        write_to_console(console, text, size);
    }
}
