/* PPM and its relatives: PGM, which is only read, and PFM, which holds floats. */
#include "image/display.h"
#include "io/codec.h"

#include <stdio.h>

static unsigned char *begin_file(const lr_image *image, const char *magic, const char *range,
                                 size_t pixel_size, lr_buffer *file, lr_error *error)
{
    char header[64];
    int length = snprintf(header, sizeof header, "%s\n%d %d\n%s\n", magic, image->info.width,
                          image->info.height, range);
    return lr_begin_file(file, header, (size_t)length, lr_image_pixel_count(image) * pixel_size,
                         error);
}

bool lr_ppm_encode(const lr_image *image, const lr_save_options *options, lr_buffer *file,
                   lr_error *error)
{
    unsigned char *body = begin_file(image, "P6", "255", 3, file, error);
    if (!body)
        return false;
    if (lr_image_to_display(image, options, 3, body, error))
        return true;
    lr_buffer_free(file);
    return false;
}

bool lr_pfm_encode(const lr_image *image, const lr_save_options *options, lr_buffer *file,
                   lr_error *error)
{
    (void)options;
    size_t width = (size_t)image->info.width, channels = (size_t)image->info.channels;
    size_t pixel_size = (channels == 1 ? 1 : 3) * sizeof(float);
    unsigned char *body =
        begin_file(image, channels == 1 ? "Pf" : "PF", "-1.0", pixel_size, file, error);
    if (!body)
        return false;
    for (size_t y = (size_t)image->info.height; y-- > 0;) {
        for (size_t x = 0; x < width; x++, body += pixel_size)
            memcpy(body, image->pixels + (y * width + x) * channels, pixel_size);
    }
    return true;
}

static bool next_is_among(const lr_cursor *cursor, const char *characters)
{
    return cursor->next < cursor->end && *cursor->next && strchr(characters, *cursor->next);
}

static bool next_is_space(const lr_cursor *cursor)
{
    return next_is_among(cursor, " \t\n\v\f\r");
}

static void skip_comment(lr_cursor *cursor)
{
    if (!next_is_among(cursor, "#"))
        return;
    while (cursor->next < cursor->end && !next_is_among(cursor, "\r\n"))
        cursor->next++;
}

static void skip_spaces_and_comments(lr_cursor *cursor)
{
    for (skip_comment(cursor); next_is_space(cursor); skip_comment(cursor))
        cursor->next++;
}

static bool read_number(lr_cursor *cursor, const char *name, long long *number, lr_error *error)
{
    skip_spaces_and_comments(cursor);
    if (cursor->next == cursor->end)
        return lr_fail(error, LR_ERROR_FORMAT, "the file is truncated where %s should be", name);
    return lr_cursor_number(cursor, number) ||
           lr_fail(error, LR_ERROR_FORMAT, "%s is not a whole number from 0 up", name);
}

/* Reads one of the two-letter magic numbers that `kinds` ends, and the size. */
static bool read_header(lr_cursor *cursor, const char *kinds, char *kind, int *width, int *height,
                        lr_error *error)
{
    if (!lr_cursor_accept(cursor, "P") || !next_is_among(cursor, kinds))
        return lr_fail(error, LR_ERROR_FORMAT, "not a PPM or PFM file");
    *kind = (char)*cursor->next++;
    long long across, down;
    if (!read_number(cursor, "the width", &across, error) ||
        !read_number(cursor, "the height", &down, error) ||
        !lr_image_check_size(across, down, error))
        return false;
    *width = (int)across;
    *height = (int)down;
    return true;
}

/* One space ends the header, since the data may begin with bytes that look like more. Only the
 * file's length tells when a Windows line ending was meant as that one. */
static bool begin_binary_data(lr_cursor *cursor, size_t size, lr_error *error)
{
    skip_comment(cursor);
    if (lr_cursor_left(cursor) == size + 2 && lr_cursor_accept(cursor, "\r\n"))
        return true;
    if (!lr_cursor_require(cursor, size + 1, error))
        return false;
    if (!next_is_space(cursor))
        return lr_fail(error, LR_ERROR_FORMAT, "the header does not end in a line break");
    cursor->next++;
    return true;
}

typedef struct {
    int width, height;
    size_t channels;
    bool is_text;
    long long maximum;
} ppm_header;

static bool read_ppm_header(lr_cursor *cursor, ppm_header *header, lr_error *error)
{
    char kind;
    if (!read_header(cursor, "2356", &kind, &header->width, &header->height, error) ||
        !read_number(cursor, "the maximum value", &header->maximum, error))
        return false;
    if (header->maximum < 1 || header->maximum > UINT16_MAX)
        return lr_fail(error, LR_ERROR_FORMAT,
                       "the maximum value must be from 1 to 65535, got %lld", header->maximum);
    header->channels = kind == '3' || kind == '6' ? 3 : 1;
    header->is_text = kind == '2' || kind == '3';
    size_t values = (size_t)header->width * (size_t)header->height * header->channels;
    if (!header->is_text)
        return begin_binary_data(cursor, header->maximum > UINT8_MAX ? 2 * values : values, error);
    return lr_cursor_left(cursor) >= 2 * values || /* a space and a digit each */
           lr_fail(error, LR_ERROR_FORMAT,
                   "the file is truncated: it is too short for %dx%d pixels", header->width,
                   header->height);
}

static bool read_value(lr_cursor *cursor, const ppm_header *header, long long *value,
                       lr_error *error)
{
    if (header->is_text) {
        if (!read_number(cursor, "a pixel's value", value, error))
            return false;
    } else {
        *value = *cursor->next++;
        if (header->maximum > UINT8_MAX)
            *value = *value << 8 | *cursor->next++;
    }
    return *value <= header->maximum ||
           lr_fail(error, LR_ERROR_FORMAT, "the value %lld is above the header's maximum of %lld",
                   *value, header->maximum);
}

/* Bytes stay bytes. Any other range is stretched to 16 bits. */
static bool read_texels(lr_cursor *cursor, const ppm_header *header, void *texels, lr_error *error)
{
    long long maximum = header->maximum, value = 0;
    for (size_t i = 0; i < (size_t)header->width * (size_t)header->height * 4; i++) {
        if (i % 4 == 3)
            value = maximum;
        else if (i % 4 < header->channels && !read_value(cursor, header, &value, error))
            return false;
        if (maximum == UINT8_MAX)
            ((uint8_t *)texels)[i] = (uint8_t)value;
        else
            ((uint16_t *)texels)[i] = (uint16_t)((value * UINT16_MAX + maximum / 2) / maximum);
    }
    return true;
}

lr_bitmap *lr_ppm_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    lr_cursor cursor = {bytes, bytes + size};
    ppm_header header;
    if (!read_ppm_header(&cursor, &header, error))
        return NULL;
    lr_texel_format format = header.maximum == UINT8_MAX ? LR_TEXELS_U8 : LR_TEXELS_U16;
    void *texels =
        lr_alloc_raw((size_t)header.width * (size_t)header.height, lr_texel_size(format), error);
    if (!texels || !read_texels(&cursor, &header, texels, error)) {
        free(texels);
        return NULL;
    }
    return lr_bitmap_adopt(header.width, header.height, format, texels, error);
}

/* The scale's sign gives the byte order. Its size only names a unit, so values are not scaled. */
static bool read_byte_order(lr_cursor *cursor, bool *big_endian, lr_error *error)
{
    skip_spaces_and_comments(cursor);
    *big_endian = !next_is_among(cursor, "-");
    bool is_zero = true;
    for (; next_is_among(cursor, "+-.0123456789"); cursor->next++)
        is_zero = is_zero && !next_is_among(cursor, "123456789");
    while (next_is_among(cursor, "eE+-0123456789"))
        cursor->next++;
    return !is_zero || lr_fail(error, LR_ERROR_FORMAT, "the header's scale is missing or zero");
}

lr_image *lr_pfm_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    lr_cursor cursor = {bytes, bytes + size};
    char kind;
    int width, height;
    bool big_endian;
    if (!read_header(&cursor, "Ff", &kind, &width, &height, error) ||
        !read_byte_order(&cursor, &big_endian, error))
        return NULL;
    size_t stored = kind == 'F' ? 3 : 1;
    if (!begin_binary_data(&cursor, (size_t)width * (size_t)height * stored * sizeof(float), error))
        return NULL;
    lr_image *image = stored == 3 ? lr_image_create(width, height, error)
                                  : lr_image_allocate(width, height, LR_PASS_DEPTH, error);
    if (!image)
        return NULL;
    size_t channels = (size_t)image->info.channels;
    for (size_t y = (size_t)height; y-- > 0;) {
        float *pixel = image->pixels + y * (size_t)width * channels;
        for (int x = 0; x < width; x++, pixel += channels) {
            for (size_t c = 0; c < stored; c++, cursor.next += sizeof(float))
                lr_copy_number(&pixel[c], cursor.next, sizeof(float), big_endian);
        }
    }
    return image;
}
