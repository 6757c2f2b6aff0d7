#include "platform/terminal_query.h"

#include <stdio.h>
#include <windows.h>

enum { PATIENCE = 300 }; /* milliseconds */

static size_t read_reply(HANDLE input, char last, char *reply, size_t room)
{
    size_t length = 0;
    INPUT_RECORD record;
    DWORD count;
    while (length < room && (length == 0 || reply[length - 1] != last) &&
           WaitForSingleObject(input, PATIENCE) == WAIT_OBJECT_0 &&
           ReadConsoleInputA(input, &record, 1, &count)) {
        if (record.EventType == KEY_EVENT && record.Event.KeyEvent.bKeyDown)
            reply[length++] = record.Event.KeyEvent.uChar.AsciiChar;
    }
    return length;
}

size_t lr_terminal_ask(const char *query, char last, char *reply, size_t room)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    DWORD usual, waiting;
    if (!GetConsoleMode(input, &usual) || !GetNumberOfConsoleInputEvents(input, &waiting) ||
        waiting > 1 || /* the one is the release of Enter */
        !SetConsoleMode(input, ENABLE_PROCESSED_INPUT | ENABLE_VIRTUAL_TERMINAL_INPUT))
        return 0;
    fputs(query, stdout);
    fflush(stdout);
    size_t length = read_reply(input, last, reply, room);
    SetConsoleMode(input, usual);
    return length;
}
