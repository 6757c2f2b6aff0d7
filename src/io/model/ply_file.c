#include "io/model/ply_file.h"

#include "base/error.h"
#include "io/file.h"
#include "io/model/words.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name, *alias;
    size_t size;
} types[] = {
    [LR_PLY_INT8] = {"char", "int8", 1},        [LR_PLY_UINT8] = {"uchar", "uint8", 1},
    [LR_PLY_INT16] = {"short", "int16", 2},     [LR_PLY_UINT16] = {"ushort", "uint16", 2},
    [LR_PLY_INT32] = {"int", "int32", 4},       [LR_PLY_UINT32] = {"uint", "uint32", 4},
    [LR_PLY_INT64] = {"long", "int64", 8},      [LR_PLY_UINT64] = {"ulong", "uint64", 8},
    [LR_PLY_FLOAT32] = {"float", "float32", 4}, [LR_PLY_FLOAT64] = {"double", "float64", 8},
};

static size_t bytes_left(const lr_ply_file *file)
{
    return (size_t)((char *)file->contents.bytes + file->contents.size - file->position.at);
}

static bool fail_cut_short(lr_error *error)
{
    return lr_fail(error, LR_ERROR_FORMAT,
                   "the file is cut short: it holds less than its header declares");
}

/* Steps over a line, and gives its start and its end. The end is a NUL if no line break follows. */
static char *take_line(lr_ply_file *file, char **end)
{
    char *line = file->position.at + strspn(file->position.at, " \t");
    *end = line + strcspn(line, "\r\n");
    file->position.at = *end + (**end != '\0') + (**end == '\r' && (*end)[1] == '\n');
    file->position.line++;
    return line;
}

/* ---- The header ---- */

static bool take_type(char **text, lr_ply_type *type, lr_error *error)
{
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (lr_take_word(text, types[i].name) || lr_take_word(text, types[i].alias)) {
            *type = (lr_ply_type)i;
            return true;
        }
    return lr_fail(error, LR_ERROR_FORMAT, "unknown property type '%.*s'", lr_word_length(*text),
                   *text);
}

static bool read_format(lr_ply_file *file, char *text, lr_error *error)
{
    file->big_endian = lr_take_word(&text, "binary_big_endian");
    file->binary = file->big_endian || lr_take_word(&text, "binary_little_endian");
    return file->binary || lr_take_word(&text, "ascii") ||
           lr_fail(error, LR_ERROR_FORMAT, "unknown PLY format '%.*s'", lr_word_length(text), text);
}

static bool read_element(lr_ply_file *file, char *text, lr_error *error)
{
    char *number = lr_skip_word(text);
    double count;
    if (!lr_take_number(&number, &count))
        return lr_fail_number(number, error);
    if (!(count >= 0 && count == floor(count)))
        return lr_fail(error, LR_ERROR_FORMAT, "an element's count cannot be %g", count);
    if (count > LR_MAX_PRIMITIVES)
        return lr_fail(error, LR_ERROR_LIMIT, "too many elements: the limit is %d",
                       LR_MAX_PRIMITIVES);
    lr_ply_element element = {text, (size_t)count, file->properties.count, 0};
    return lr_array_push(&file->elements, element, error);
}

static bool read_property(lr_ply_file *file, char *text, lr_error *error)
{
    if (file->elements.count == 0)
        return lr_fail(error, LR_ERROR_FORMAT, "a property comes before any element");
    lr_ply_property property = {.is_list = lr_take_word(&text, "list")};
    if ((property.is_list && !take_type(&text, &property.length_type, error)) ||
        !take_type(&text, &property.type, error))
        return false;
    property.name = text;
    file->elements.items[file->elements.count - 1].property_count++;
    return lr_array_push(&file->properties, property, error);
}

static bool read_declaration(lr_ply_file *file, char *text, lr_error *error)
{
    if (lr_take_word(&text, "format"))
        return read_format(file, text, error);
    if (lr_take_word(&text, "element"))
        return read_element(file, text, error);
    if (lr_take_word(&text, "property"))
        return read_property(file, text, error);
    if (lr_take_word(&text, "comment") && lr_take_word(&text, "TextureFile"))
        return lr_array_push(&file->texture_files, lr_trim_name(text), error);
    return true;
}

static bool read_header(lr_ply_file *file, lr_error *error)
{
    if (!lr_starts_with(lr_skip_blanks(file->position.at), "ply"))
        return lr_fail(error, LR_ERROR_FORMAT, "this is not a PLY file: it must start with 'ply'");
    for (;;) {
        char *end, *line = take_line(file, &end);
        if (*end == '\0')
            return lr_fail(error, LR_ERROR_FORMAT, "the file is cut short: it has no end_header");
        *end = '\0';
        if (lr_starts_with(line, "end_header"))
            return true;
        if (!read_declaration(file, line, error))
            return false;
    }
}

/* Refuses counts that the file is too small for, before any time is spent on them. */
static bool check_counts(lr_ply_file *file, lr_error *error)
{
    size_t left = bytes_left(file);
    for (size_t i = 0; i < file->elements.count; i++) {
        lr_ply_element *element = &file->elements.items[i];
        if (element->property_count == 0)
            element->count = 0;
        else if (element->count > left / element->property_count)
            return fail_cut_short(error);
        left -= element->count * element->property_count;
    }
    return true;
}

bool lr_ply_open(lr_ply_file *file, const char *path, lr_error *error)
{
    if (!lr_read_file(path, &file->contents, error))
        return false;
    file->position.at = lr_skip_byte_order_mark((char *)file->contents.bytes);
    if (!read_header(file, error))
        return lr_fail_within(error, "%s:%zu: ", path,
                              file->position.line ? file->position.line : 1);
    return check_counts(file, error) || lr_fail_within(error, "%s: ", path);
}

void lr_ply_close(lr_ply_file *file)
{
    lr_buffer_free(&file->contents);
    free(file->elements.items);
    free(file->properties.items);
    free(file->texture_files.items);
    free(file->values.items);
}

static bool is_named(char *text, const char *name)
{
    return lr_take_word(&text, name);
}

const lr_ply_element *lr_ply_find_element(const lr_ply_file *file, const char *name)
{
    for (size_t i = 0; i < file->elements.count; i++)
        if (is_named(file->elements.items[i].name, name))
            return &file->elements.items[i];
    return NULL;
}

const lr_ply_property *lr_ply_find_property(const lr_ply_file *file, const lr_ply_element *element,
                                            const char *name)
{
    for (size_t i = 0; i < element->property_count; i++)
        if (is_named(file->properties.items[element->first_property + i].name, name))
            return &file->properties.items[element->first_property + i];
    return NULL;
}

/* ---- Records ---- */

static double decode(const char *bytes, lr_ply_type type, bool big_endian)
{
    size_t size = types[type].size;
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (unsigned char)bytes[big_endian ? i : size - 1 - i];
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    switch (type) {
    case LR_PLY_INT8:
        return (int8_t)bits;
    case LR_PLY_INT16:
        return (int16_t)bits;
    case LR_PLY_INT32:
        return (int32_t)bits;
    case LR_PLY_INT64:
        return (double)(int64_t)bits;
    case LR_PLY_FLOAT32:
        return narrow.value;
    case LR_PLY_FLOAT64:
        return wide.value;
    default:
        return (double)bits;
    }
}

/* From the line at `text` or, in a binary file, from the file's position. */
static bool take_value(lr_ply_file *file, char **text, lr_ply_type type, double *value,
                       lr_error *error)
{
    if (!file->binary) {
        if (lr_take_number(text, value))
            return true;
        bool is_last_line = *lr_skip_blanks(file->position.at) == '\0';
        return is_last_line && **text == '\0' ? fail_cut_short(error)
                                              : lr_fail_number(*text, error);
    }
    if (bytes_left(file) < types[type].size)
        return fail_cut_short(error);
    *value = decode(file->position.at, type, file->big_endian);
    file->position.at += types[type].size;
    return true;
}

static bool take_values(lr_ply_file *file, const lr_ply_element *element, char *text,
                        lr_error *error)
{
    file->values.count = 0;
    for (size_t i = 0; i < element->property_count; i++) {
        lr_ply_property *property = &file->properties.items[element->first_property + i];
        double length = 1, value;
        if (property->is_list && !take_value(file, &text, property->length_type, &length, error))
            return false;
        if (!(length >= 0 && length <= LR_MAX_PRIMITIVES && length == (double)(size_t)length))
            return lr_fail(error, LR_ERROR_FORMAT, "a list's length cannot be %g", length);
        property->first = file->values.count;
        property->count = (size_t)length;
        for (size_t j = 0; j < property->count; j++)
            if (!take_value(file, &text, property->type, &value, error) ||
                !lr_array_push(&file->values, value, error))
                return false;
    }
    return true;
}

bool lr_ply_read_record(lr_ply_file *file, const lr_ply_element *element, lr_error *error)
{
    if (file->binary)
        return take_values(file, element, NULL, error);
    char *line, *end;
    do {
        line = take_line(file, &end);
    } while (*end != '\0' && (line == end || *line == '#'));
    /* The line break is put back, since faces that come before their vertices are read twice. */
    char line_break = *end;
    *end = '\0';
    bool ok = take_values(file, element, line, error);
    *end = line_break;
    return ok;
}
