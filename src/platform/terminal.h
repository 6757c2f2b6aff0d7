/* The terminal behind stdout or stderr. */
#ifndef LR_PLATFORM_TERMINAL_H
#define LR_PLATFORM_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    int columns, rows;
    int width, height; /* in pixels, or 0 if the terminal does not say */
} lr_terminal_size;

/* False if the stream is not a terminal that understands escape sequences. */
bool lr_terminal_measure(FILE *stream, lr_terminal_size *size);

/* Writes UTF-8 and flushes it. */
void lr_terminal_write(FILE *stream, const char *text, size_t size);

#endif
