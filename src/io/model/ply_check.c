/* Assimp 5.2 never returns from a PLY header that is cut short, makes up the data that a body
 * lacks, and misreads a binary body whose first byte is a line feed. So each file comes here first.
 */
#include "base/error.h"
#include "io/model/assimp.h"
#include "io/model/words.h"

#include <string.h>

typedef struct {
    size_t count_size; /* in bytes; 0 unless it is a list */
    size_t value_size;
} property;

typedef struct {
    size_t count, first_property, property_count;
} element;

typedef struct {
    char *at, *end;
    bool binary, big_endian;
    LR_ARRAY(element) elements;
    LR_ARRAY(property) properties;
} ply;

static bool take_type(char **text, size_t *size, lr_error *error)
{
    static const struct {
        const char *name, *alias;
        size_t size;
    } types[] = {{"char", "int8", 1},     {"uchar", "uint8", 1},   {"short", "int16", 2},
                 {"ushort", "uint16", 2}, {"int", "int32", 4},     {"uint", "uint32", 4},
                 {"float", "float32", 4}, {"double", "float64", 8}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (lr_take_word(text, types[i].name) || lr_take_word(text, types[i].alias)) {
            *size = types[i].size;
            return true;
        }
    return lr_fail(error, LR_ERROR_FORMAT, "unknown property type '%.*s'", lr_word_length(*text),
                   *text);
}

static bool read_declaration(ply *p, char *text, lr_error *error)
{
    if (lr_take_word(&text, "format")) {
        p->binary = lr_starts_with(text, "binary");
        p->big_endian = lr_starts_with(text, "binary_big");
    } else if (lr_take_word(&text, "element")) {
        double count;
        text = lr_skip_word(text);
        if (!lr_take_number(&text, &count))
            return lr_fail_number(text, error);
        element added = {(size_t)lr_clamp(count, 0, LR_MAX_MAGNITUDE), p->properties.count, 0};
        return lr_check_model_size("elements", added.count, error) &&
               lr_array_push(&p->elements, added, error);
    } else if (p->elements.count > 0 && lr_take_word(&text, "property")) {
        property added = {0};
        p->elements.items[p->elements.count - 1].property_count++;
        return (!lr_take_word(&text, "list") || take_type(&text, &added.count_size, error)) &&
               take_type(&text, &added.value_size, error) &&
               lr_array_push(&p->properties, added, error);
    }
    return true;
}

static bool read_header(ply *p, lr_error *error)
{
    if (!lr_starts_with(p->at, "ply"))
        return lr_fail(error, LR_ERROR_FORMAT, "this is not a PLY file");
    for (;;) {
        char *line = p->at + strspn(p->at, " \t"), *ending = line + strcspn(line, "\r\n");
        if (*ending == '\0')
            return lr_fail(error, LR_ERROR_FORMAT, "the file is cut short: it has no end_header");
        p->at = ending + 1 + (ending[0] == '\r' && ending[1] == '\n');
        if (lr_starts_with(line, "end_header"))
            return true;
        char saved = *ending;
        *ending = '\0';
        bool ok = read_declaration(p, line, error);
        *ending = saved;
        if (!ok)
            return false;
    }
}

/* Steps over `count` values, within the line if they are text. */
static bool skip_values(ply *p, size_t count, size_t size)
{
    if (p->binary) {
        bool there = count <= (size_t)(p->end - p->at) / size;
        p->at += there ? count * size : 0;
        return there;
    }
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(p->at, " \t\r\n");
        if (length == 0)
            return false;
        p->at += length + strspn(p->at + length, " \t");
    }
    return true;
}

static size_t list_length(const ply *p, const char *text, size_t size)
{
    if (!p->binary)
        return strtoul(text, NULL, 10);
    size_t length = 0;
    for (size_t i = 0; i < size; i++)
        length = length << 8 | (unsigned char)text[p->big_endian ? i : size - 1 - i];
    return length;
}

static bool skip_record(ply *p, const element *kind)
{
    if (!p->binary)
        p->at = lr_skip_blanks(p->at);
    for (size_t i = 0; i < kind->property_count; i++) {
        const property *field = &p->properties.items[kind->first_property + i];
        const char *start = p->at;
        if (field->count_size && !skip_values(p, 1, field->count_size))
            return false;
        size_t count = field->count_size ? list_length(p, start, field->count_size) : 1;
        if (!skip_values(p, count, field->value_size))
            return false;
    }
    if (!p->binary)
        p->at += strcspn(p->at, "\r\n");
    return kind->property_count > 0;
}

static bool check_body(ply *p, lr_error *error)
{
    for (size_t i = 0; i < p->elements.count; i++)
        for (size_t record = 0; record < p->elements.items[i].count; record++)
            if (!skip_record(p, &p->elements.items[i]))
                return lr_fail(error, LR_ERROR_FORMAT,
                               "the file is cut short: it holds less than its header declares");
    return true;
}

bool lr_ply_prepare(lr_buffer *file, lr_error *error)
{
    ply p = {.at = (char *)file->bytes, .end = (char *)file->bytes + file->size};
    bool ok = read_header(&p, error);
    char *body = p.at;
    ok = ok && check_body(&p, error);
    if (ok && p.binary && body[0] == '\n' && body[-2] != '\r') {
        /* Assimp stops skipping after a CRLF. The closing NUL gives the room for it. */
        memmove(body, body - 1, (size_t)(p.end - body) + 1);
        body[-1] = '\r';
        file->size++;
    }
    free(p.elements.items);
    free(p.properties.items);
    return ok;
}
