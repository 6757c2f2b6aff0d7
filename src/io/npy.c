/* NumPy's .npy: a Python dictionary that describes an array, then the array. */
#include "io/codec.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { PREAMBLE_SIZE = 10, HEADER_SIZE = 128 }; /* the data must start at a multiple of 64 */

/* Labels that were edited into something else stay floats, so that saving is always exact. */
static bool holds_labels(const lr_image *image)
{
    if (!lr_passes[image->info.content].holds_integers)
        return false;
    for (size_t i = 0; i < lr_image_value_count(image); i++) {
        float label = image->pixels[i];
        if (!(fabsf(label) <= LR_MAX_ID) || (float)(int32_t)label != label)
            return false;
    }
    return true;
}

bool lr_npy_encode(const lr_image *image, const lr_save_options *options, lr_buffer *file,
                   lr_error *error)
{
    (void)options;
    const lr_image_info *info = &image->info;
    bool as_integers = holds_labels(image);
    char channels[16] = "";
    if (info->channels > 1)
        snprintf(channels, sizeof channels, ", %d", info->channels);
    char header[HEADER_SIZE];
    int length = snprintf(header, sizeof header,
                          "%s\001%c%c%c{'descr': '<%c4', 'fortran_order': False, "
                          "'shape': (%d, %d%s), }",
                          LR_NPY_MAGIC, 0, HEADER_SIZE - PREAMBLE_SIZE, 0, as_integers ? 'i' : 'f',
                          info->height, info->width, channels);
    memset(header + length, ' ', sizeof header - (size_t)length);
    header[HEADER_SIZE - 1] = '\n';

    size_t count = lr_image_value_count(image);
    unsigned char *body = lr_begin_file(file, header, sizeof header, count * 4, error);
    if (!body)
        return false;
    if (!as_integers)
        memcpy(body, image->pixels, count * sizeof(float));
    for (size_t i = 0; as_integers && i < count; i++) {
        int32_t label = (int32_t)image->pixels[i];
        memcpy(body + i * sizeof label, &label, sizeof label);
    }
    return true;
}

typedef struct {
    char kind; /* f, i, u or b, as NumPy names them */
    size_t item_size;
    bool big_endian, fortran_order;
    int width, height, channels;
} array_header;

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

static bool read_type(lr_cursor text, array_header *header, lr_error *error)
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

static bool read_shape(lr_cursor text, array_header *header, lr_error *error)
{
    long long sides[3] = {0};
    int count = 0;
    bool opened = lr_cursor_accept(&text, "(");
    while (opened && count < 3 && lr_cursor_number(&text, &sides[count])) {
        count++;
        lr_cursor_accept(&text, ",");
        skip_spaces(&text);
    }
    if (count == 2)
        sides[2] = 1;
    if (count < 2 || !lr_cursor_accept(&text, ")") ||
        (sides[2] != 1 && sides[2] != 3 && sides[2] != 4))
        return lr_fail(error, LR_ERROR_FORMAT,
                       "the array's shape must be (height, width) or (height, width, 1, 3 or 4)");
    if (!lr_image_check_size(sides[1], sides[0], error))
        return false;
    header->height = (int)sides[0];
    header->width = (int)sides[1];
    header->channels = (int)sides[2];
    return true;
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

static bool read_header(lr_cursor *cursor, array_header *header, lr_error *error)
{
    lr_cursor dictionary;
    if (!read_dictionary(cursor, &dictionary, error) ||
        !read_type(value_of(dictionary, "descr"), header, error) ||
        !read_shape(value_of(dictionary, "shape"), header, error))
        return false;
    lr_cursor order = value_of(dictionary, "fortran_order");
    header->fortran_order = lr_cursor_accept(&order, "True");
    if (!header->fortran_order && !lr_cursor_accept(&order, "False"))
        return lr_fail(error, LR_ERROR_FORMAT, "the array's header does not give its order");
    if (header->kind != 'f' && header->channels != 1)
        return lr_fail(error, LR_ERROR_FORMAT,
                       "colours must be linear floats, as integers have no agreed scale");
    size_t count = (size_t)header->width * (size_t)header->height * (size_t)header->channels;
    return lr_cursor_require(cursor, count * header->item_size, error);
}

static bool read_item(const unsigned char *item, const array_header *header, float *value,
                      lr_error *error)
{
    if (header->kind == 'f' && header->item_size == sizeof *value) {
        lr_copy_number(value, item, sizeof *value, header->big_endian);
        return true;
    }
    if (header->kind == 'f') {
        double wide;
        lr_copy_number(&wide, item, sizeof wide, header->big_endian);
        *value = (float)(fabs(wide) > FLT_MAX ? copysign(INFINITY, wide) : wide);
        return true;
    }
    uint64_t bits = 0;
    lr_copy_number(&bits, item, header->item_size, header->big_endian);
    uint64_t sign = (uint64_t)1 << (8 * header->item_size - 1);
    bool negative = header->kind == 'i' && (bits & sign);
    uint64_t magnitude = negative ? 2 * sign - bits : bits;
    *value = negative ? -(float)magnitude : (float)magnitude;
    return magnitude <= LR_MAX_ID ||
           lr_fail(error, LR_ERROR_LIMIT, "an integer is past the limit of %d for ids", LR_MAX_ID);
}

static bool read_items(const unsigned char *items, const array_header *header, lr_image *image,
                       lr_error *error)
{
    size_t width = (size_t)header->width, height = (size_t)header->height;
    size_t stored = (size_t)header->channels;
    float *pixel = image->pixels;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++, pixel += image->info.channels) {
            for (size_t c = 0; c < stored; c++) {
                size_t index = header->fortran_order ? (c * width + x) * height + y
                                                     : (y * width + x) * stored + c;
                if (!read_item(items + index * header->item_size, header, &pixel[c], error))
                    return false;
            }
        }
    }
    return true;
}

lr_image *lr_npy_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    lr_cursor cursor = {bytes, bytes + size};
    array_header header;
    if (!read_header(&cursor, &header, error))
        return NULL;
    lr_pass lone_channel = header.kind == 'f' ? LR_PASS_DEPTH : LR_PASS_ID;
    lr_image *image = header.channels == 1
                          ? lr_image_allocate(header.width, header.height, lone_channel, error)
                          : lr_image_create(header.width, header.height, error);
    if (image && !read_items(cursor.next, &header, image, error)) {
        lr_release(image);
        return NULL;
    }
    return image;
}
