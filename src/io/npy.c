/* NumPy's .npy: a Python dictionary that describes an array, then the array. */
#include "io/npy_array.h"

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

static bool check_header(lr_npy_header *header, const lr_cursor *items, lr_error *error)
{
    long long *sides = header->sides;
    if (header->side_count == 2)
        sides[header->side_count++] = 1;
    if (header->side_count != 3 || (sides[2] != 1 && sides[2] != 3 && sides[2] != 4))
        return lr_fail(error, LR_ERROR_FORMAT,
                       "the array's shape must be (height, width) or (height, width, 1, 3 or 4)");
    if (!lr_image_check_size(sides[1], sides[0], error))
        return false;
    if (header->kind != 'f' && sides[2] != 1)
        return lr_fail(error, LR_ERROR_FORMAT,
                       "colours must be linear floats, as integers have no agreed scale");
    return lr_cursor_require(items, (size_t)(sides[0] * sides[1] * sides[2]) * header->item_size,
                             error);
}

static bool read_items(const unsigned char *items, const lr_npy_header *header, lr_image *image,
                       lr_error *error)
{
    size_t width = (size_t)header->sides[1], height = (size_t)header->sides[0];
    size_t stored = (size_t)header->sides[2];
    float *pixel = image->pixels;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++, pixel += image->info.channels) {
            for (size_t c = 0; c < stored; c++) {
                size_t index = header->fortran_order ? (c * width + x) * height + y
                                                     : (y * width + x) * stored + c;
                double item = lr_npy_item(header, items, index);
                if (header->kind != 'f' && fabs(item) > LR_MAX_ID)
                    return lr_fail(error, LR_ERROR_LIMIT,
                                   "an integer is past the limit of %d for ids", LR_MAX_ID);
                pixel[c] = (float)(fabs(item) > FLT_MAX ? copysign(INFINITY, item) : item);
            }
        }
    }
    return true;
}

lr_image *lr_npy_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    lr_cursor cursor = {bytes, bytes + size};
    lr_npy_header header;
    if (!lr_npy_read_header(&cursor, &header, error) || !check_header(&header, &cursor, error))
        return NULL;
    int width = (int)header.sides[1], height = (int)header.sides[0];
    lr_pass lone_channel = header.kind == 'f' ? LR_PASS_DEPTH : LR_PASS_ID;
    lr_image *image = header.sides[2] == 1 ? lr_image_allocate(width, height, lone_channel, error)
                                           : lr_image_create(width, height, error);
    if (image && !read_items(cursor.next, &header, image, error)) {
        lr_release(image);
        return NULL;
    }
    return image;
}
