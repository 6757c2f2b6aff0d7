/* The words, names and numbers of a model in text. Nothing here depends on the locale. */
#ifndef LR_IO_MODEL_WORDS_H
#define LR_IO_MODEL_WORDS_H

#include "luaray.h"

static inline bool lr_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool lr_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Whether nothing but a comment starts here. */
static inline bool lr_at_end(const char *text)
{
    return *text == '\0' || *text == '#';
}

static inline bool lr_at_word_end(const char *text)
{
    return lr_at_end(text) || lr_is_blank(*text);
}

static inline char *lr_skip_blanks(char *text)
{
    while (lr_is_blank(*text))
        text++;
    return text;
}

static inline char *lr_skip_byte_order_mark(char *text)
{
    return text[0] == '\xef' && text[1] == '\xbb' && text[2] == '\xbf' ? text + 3 : text;
}

/* The start of the word after this one. */
char *lr_skip_word(char *text);
/* For printing with %.*s, so never very long. */
int lr_word_length(const char *text);
/* Ignores the case of ASCII letters. */
bool lr_starts_with(const char *text, const char *prefix);

/* Each of these moves `text` to the next word if this one is what it looks for. */
bool lr_take_word(char **text, const char *word);
/* May give infinity or NaN, which are known as any C library prints them. */
bool lr_take_number(char **text, double *value);

/* The rest of the statement as one name, cut in place: without quotes, outer blanks or a comment.
 * A '#' that touches other characters is part of the name, as in "Material #25". */
char *lr_trim_name(char *text);
/* Says why the word is no number, and returns false. */
bool lr_fail_number(const char *text, lr_error *error);

#endif
