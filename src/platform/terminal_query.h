/* Asking the terminal what it can do. */
#ifndef LR_PLATFORM_TERMINAL_QUERY_H
#define LR_PLATFORM_TERMINAL_QUERY_H

#include <stddef.h>

/* Sends `query` to the terminal behind stdout, and reads its reply up to the character `last`.
 * Gives the reply's length, which is 0 if none comes soon, if the process is in the background, or
 * if asking would swallow what the user has typed. */
size_t lr_terminal_ask(const char *query, char last, char *reply, size_t room);

#endif
