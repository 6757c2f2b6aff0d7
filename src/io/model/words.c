#include "io/model/words.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

char *lr_skip_word(char *text)
{
    while (*text && !lr_is_blank(*text))
        text++;
    return lr_skip_blanks(text);
}

int lr_word_length(const char *text)
{
    int length = 0;
    while (length < 40 && text[length] && !lr_is_blank(text[length]))
        length++;
    return length;
}

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool lr_starts_with(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (folded(*text) != folded(*prefix))
            return false;
    return true;
}

bool lr_take_word(char **text, const char *word)
{
    if (!lr_starts_with(*text, word))
        return false;
    char *end = *text + strlen(word);
    if (!lr_at_word_end(end))
        return false;
    *text = lr_skip_blanks(end);
    return true;
}

static bool take_non_finite(char **text, const char *digits, double *value)
{
    /* Older Microsoft libraries print 1.#INF00, -1.#IND00 and 1.#QNAN. */
    if (lr_starts_with(digits, "inf") || lr_starts_with(digits, "1.#inf"))
        *value = INFINITY;
    else if (lr_starts_with(digits, "nan") || lr_starts_with(digits, "1.#ind") ||
             lr_starts_with(digits, "1.#qnan") || lr_starts_with(digits, "1.#snan"))
        *value = NAN;
    else
        return false;
    *text = lr_skip_word(*text);
    return true;
}

/* Returns `text` itself if no exponent starts there. */
static char *read_exponent(char *text, int64_t *exponent)
{
    if (*text != 'e' && *text != 'E')
        return text;
    char *at = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!lr_is_digit(*at))
        return text;
    int64_t magnitude = 0;
    for (; lr_is_digit(*at); at++)
        if (magnitude < 100000000)
            magnitude = magnitude * 10 + (*at - '0');
    *exponent += text[1] == '-' ? -magnitude : magnitude;
    return at;
}

static double times_power_of_ten(double value, int64_t exponent)
{
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent <= 0 && exponent >= -22)
        return value / exact[-exponent];
    return value == 0 ? 0 : value * pow(10, (double)exponent);
}

/* Right to a few units in a double's last place, which is far more than a float keeps. */
bool lr_take_number(char **text, double *value)
{
    const uint64_t full = 1000000000000000000U; /* later digits would overflow, and do not matter */
    bool negative = **text == '-';
    char *digits = *text + (negative || **text == '+'), *at = digits;
    uint64_t mantissa = 0;
    int64_t exponent = 0;
    for (; lr_is_digit(*at); at++) {
        if (mantissa < full)
            mantissa = mantissa * 10 + (uint64_t)(*at - '0');
        else
            exponent++;
    }
    bool pointed = *at == '.';
    for (at += pointed; lr_is_digit(*at); at++)
        if (mantissa < full) {
            mantissa = mantissa * 10 + (uint64_t)(*at - '0');
            exponent--;
        }
    if (at == digits + pointed)
        return take_non_finite(text, digits, value);
    if (*at == '#' && take_non_finite(text, digits, value))
        return true;
    at = read_exponent(at, &exponent);
    if (!lr_at_word_end(at))
        return false;
    double magnitude = times_power_of_ten((double)mantissa, exponent);
    *value = negative ? -magnitude : magnitude;
    *text = lr_skip_blanks(at);
    return true;
}

char *lr_trim_name(char *text)
{
    char *start = lr_skip_blanks(text), *end = start;
    while (*end && !(*end == '#' && lr_at_word_end(end + 1)))
        end = lr_skip_word(end);
    while (end > start && lr_is_blank(end[-1]))
        end--;
    if (end - start >= 2 && *start == '"' && memchr(start + 1, '"', end - start - 1) == end - 1) {
        start++;
        end--;
    }
    *end = '\0';
    return start;
}

bool lr_fail_number(const char *text, lr_error *error)
{
    if (lr_at_end(text))
        return lr_fail(error, LR_ERROR_FORMAT, "a number is missing");
    int length = lr_word_length(text);
    const char *hint = memchr(text, ',', (size_t)length)
                           ? " (numbers take a decimal point, not a comma, and spaces between them)"
                           : "";
    return lr_fail(error, LR_ERROR_FORMAT, "'%.*s' is not a number%s", length, text, hint);
}
