#include "io/model/lines.h"

#include "base/error.h"
#include "base/interrupt.h"
#include "io/file.h"
#include "io/model/words.h"

#include <string.h>

enum { BLOCK_SIZE = 1 << 16 };

/* Drops the statements that are done with, and appends more of the file. */
static bool refill(lr_lines *lines, lr_error *error)
{
    if (lines->next > 0) {
        lines->block.count -= lines->next;
        memmove(lines->block.items, lines->block.items + lines->next, lines->block.count);
        lines->next = 0;
    }
    if (!lr_keep_going(error) || !lr_array_reserve(&lines->block, BLOCK_SIZE + 1, error))
        return false;
    size_t count;
    int cause =
        lr_file_read(lines->file, lines->block.items + lines->block.count, BLOCK_SIZE, &count);
    if (cause)
        return lr_fail_file(error, "read", lines->path, cause);
    lines->exhausted = count == 0;
    lines->block.count += count;
    lines->block.items[lines->block.count] = '\0';
    return true;
}

static bool check_opening(const lr_lines *lines, lr_error *error)
{
    static const char utf16[] = "the file is UTF-16 text; save it as UTF-8";
    static const char web_page[] = "this is a web page; download the raw file instead";
    static const struct {
        const char *opening, *cause;
    } impostors[] = {
        {"version https://git-lfs", "this is a Git LFS pointer; run `git lfs pull` for the file"},
        {"<!doctype html", web_page},
        {"<html", web_page},
        {"PK\3\4", "this is a ZIP archive; unpack it first"},
        {"\x1f\x8b", "this is a gzip archive; unpack it first"},
        {"\xff\xfe", utf16},
        {"\xfe\xff", utf16},
    };
    const char *text = lines->block.items + strspn(lines->block.items, "\r\n ");
    for (size_t i = 0; i < sizeof impostors / sizeof *impostors; i++)
        if (lr_starts_with(text, impostors[i].opening))
            return lr_fail(error, LR_ERROR_FORMAT, "%s:1: %s", lines->path, impostors[i].cause);
    return true;
}

bool lr_lines_open(lr_lines *lines, const char *path, lr_error *error)
{
    *lines = (lr_lines){.path = path, .next_line = 1};
    lr_file_info info;
    return lr_open_file(path, &lines->file, &info, error) && refill(lines, error) &&
           check_opening(lines, error);
}

void lr_lines_close(lr_lines *lines)
{
    if (lines->file >= 0)
        lr_file_close(lines->file);
    free(lines->block.items);
}

/* Moves `end`, which counts from the statement's start, to the end of its physical line. */
static bool find_line_end(lr_lines *lines, size_t *end, lr_error *error)
{
    for (;;) {
        const char *start = lines->block.items + lines->next;
        size_t available = lines->block.count - lines->next;
        *end += strcspn(start + *end, "\r\n");
        if (*end < available && start[*end] == '\0')
            return lr_fail(error, LR_ERROR_FORMAT, "%s:%zu: a NUL byte; this is not a text file",
                           lines->path, lines->next_line);
        /* One more byte must be there, to tell CR from CRLF. */
        if (*end + 1 < available || lines->exhausted)
            return true;
        if (!refill(lines, error))
            return false;
    }
}

/* Blanks out the backslash that ends a line, unless there is none or it is part of a comment. */
static bool take_backslash(char *line, size_t length)
{
    while (length > 0 && lr_is_blank(line[length - 1]))
        length--;
    if (length == 0 || line[length - 1] != '\\' || memchr(line, '#', length))
        return false;
    line[length - 1] = ' ';
    return true;
}

bool lr_lines_next(lr_lines *lines, lr_error *error)
{
    lines->statement = NULL;
    if (lines->exhausted && lines->next == lines->block.count)
        return true;
    lines->line = lines->next_line;
    for (size_t begin = 0, end = 0;; begin = end) {
        if (!find_line_end(lines, &end, error))
            return false;
        char *start = lines->block.items + lines->next, *ending = start + end;
        size_t width = *ending == '\0' ? 0 : 1 + (ending[0] == '\r' && ending[1] == '\n');
        bool joined = take_backslash(start + begin, end - begin) && width > 0;
        lines->next_line++;
        end += width;
        if (joined) {
            ending[0] = ' ';
            ending[width - 1] = '\n';
            continue;
        }
        *ending = '\0';
        lines->next += end;
        /* Files that were joined together have byte-order marks in the middle too. */
        lines->statement = lr_skip_byte_order_mark(start);
        return true;
    }
}

size_t lr_lines_number(const lr_lines *lines, const char *place)
{
    size_t line = lines->line;
    for (const char *at = lines->statement; at < place; at++)
        line += *at == '\n';
    return line;
}
