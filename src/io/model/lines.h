/* Reads a text file a statement at a time, holding only a block of it. */
#ifndef LR_IO_MODEL_LINES_H
#define LR_IO_MODEL_LINES_H

#include "base/memory.h"

typedef struct {
    const char *path;
    int file;
    LR_ARRAY(char) block; /* a NUL follows its `count` bytes */
    size_t next;          /* where the next statement starts */
    bool exhausted;       /* the block holds the end of the file */
    char *statement;      /* NULL after the last one */
    size_t line, next_line;
} lr_lines;

/* Refuses what is no regular file, and the things that commonly stand in for a model. Close it
 * even if this fails. `path` is borrowed. */
bool lr_lines_open(lr_lines *lines, const char *path, lr_error *error);
void lr_lines_close(lr_lines *lines);
/* Lines end in LF, CRLF or CR. Where a backslash joins two, the statement holds a '\n'. */
bool lr_lines_next(lr_lines *lines, lr_error *error);
/* The physical line, from 1, of a place in the statement. */
size_t lr_lines_number(const lr_lines *lines, const char *place);

#endif
