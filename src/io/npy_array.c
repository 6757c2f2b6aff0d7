#include "io/npy_array.h"

static void skip_spaces(lr_cursor *text)
{
    while (lr_cursor_accept(text, " ")) {
    }
}

/* The text that follows `'key':` in the dictionary, or none. */
static lr_cursor value_of(lr_cursor dictionary, const char *key)
{
    lr_cursor value = dictionary;
    while (lr_cursor_left(&value) > 0 && !lr_cursor_accept(&value, key))
        value.next++;
    while (value.next < value.end && *value.next && strchr("'\": ", *value.next))
        value.next++;
    return value;
}

static bool read_type(lr_cursor text, lr_npy_header *header, lr_error *error)
{
    static const char *const types[] = {"f4", "f8", "i1", "i2", "i4", "i8",
                                        "u1", "u2", "u4", "u8", "b1"};
    header->big_endian = lr_cursor_accept(&text, ">");
    bool has_order =
        header->big_endian || lr_cursor_accept(&text, "<") || lr_cursor_accept(&text, "|");
    for (size_t i = 0; has_order && i < sizeof types / sizeof *types; i++) {
        lr_cursor rest = text;
        if (lr_cursor_accept(&rest, types[i]) &&
            (lr_cursor_accept(&rest, "'") || lr_cursor_accept(&rest, "\""))) {
            header->kind = types[i][0];
            header->item_size = (size_t)(types[i][1] - '0');
            return true;
        }
    }
    return lr_fail(error, LR_ERROR_FORMAT,
                   "the array's type must be float32, float64, an integer or bool");
}

static void read_shape(lr_cursor text, lr_npy_header *header)
{
    int count = 0;
    bool opened = lr_cursor_accept(&text, "(");
    while (opened && count < LR_NPY_MAX_SIDES && lr_cursor_number(&text, &header->sides[count])) {
        count++;
        lr_cursor_accept(&text, ",");
        skip_spaces(&text);
    }
    header->side_count = lr_cursor_accept(&text, ")") ? count : 0;
}

static bool read_dictionary(lr_cursor *cursor, lr_cursor *dictionary, lr_error *error)
{
    if (!lr_cursor_accept(cursor, LR_NPY_MAGIC))
        return lr_fail(error, LR_ERROR_FORMAT, "not a NumPy file");
    if (!lr_cursor_require(cursor, 6, error))
        return false;
    int version = cursor->next[0];
    if (version < 1 || version > 3)
        return lr_fail(error, LR_ERROR_FORMAT, "unknown NumPy file version %d", version);
    uint32_t length = 0;
    size_t length_size = version == 1 ? 2 : 4;
    memcpy(&length, cursor->next + 2, length_size);
    cursor->next += 2 + length_size;
    if (!lr_cursor_require(cursor, length, error))
        return false;
    *dictionary = (lr_cursor){cursor->next, cursor->next + length};
    cursor->next += length;
    return true;
}

bool lr_npy_read_header(lr_cursor *cursor, lr_npy_header *header, lr_error *error)
{
    lr_cursor dictionary;
    *header = (lr_npy_header){0};
    if (!read_dictionary(cursor, &dictionary, error) ||
        !read_type(value_of(dictionary, "descr"), header, error))
        return false;
    read_shape(value_of(dictionary, "shape"), header);
    lr_cursor order = value_of(dictionary, "fortran_order");
    header->fortran_order = lr_cursor_accept(&order, "True");
    return header->fortran_order || lr_cursor_accept(&order, "False") ||
           lr_fail(error, LR_ERROR_FORMAT, "the array's header does not give its order");
}

double lr_npy_item(const lr_npy_header *header, const unsigned char *items, size_t index)
{
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } item = {0};
    lr_copy_number(&item, items + index * header->item_size, header->item_size, header->big_endian);
    if (header->kind == 'f')
        return header->item_size == sizeof(float) ? item.narrow : item.wide;
    uint64_t sign = (uint64_t)1 << (8 * header->item_size - 1) % 64;
    return header->kind == 'i' && item.bits & sign ? -(double)(2 * sign - item.bits)
                                                   : (double)item.bits;
}
