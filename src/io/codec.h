/* The image formats, each between memory and a file's bytes. image_file.c chooses among them.
 *
 * An encoder gets checked options, and a pass only if its format holds one exactly. A decoder gets
 * any bytes at all, and checks a header against the limits and the file before it allocates. */
#ifndef LR_IO_CODEC_H
#define LR_IO_CODEC_H

#include "base/error.h"
#include "image/image.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are copied to and from memory");

typedef bool lr_encoder(const lr_image *image, const lr_save_options *options, lr_buffer *file,
                        lr_error *error);
lr_encoder lr_png_encode, lr_jpeg_encode, lr_bmp_encode, lr_tga_encode, lr_hdr_encode;
lr_encoder lr_ppm_encode, lr_pfm_encode, lr_npy_encode, lr_exr_encode, lr_film_encode;

typedef lr_bitmap *lr_bitmap_decoder(const unsigned char *bytes, size_t size, lr_error *error);
lr_bitmap_decoder lr_stb_decode, lr_ppm_decode, lr_webp_decode;

typedef lr_image *lr_image_decoder(const unsigned char *bytes, size_t size, lr_error *error);
lr_image_decoder lr_pfm_decode, lr_npy_decode, lr_exr_decode, lr_film_decode;

/* What lr_image_load does with a file's bytes. */
lr_image_decoder lr_image_decode;

/* Fails, saying what to install, in a build without EXR. */
bool lr_exr_require(lr_error *error);

#define LR_FILM_MAGIC "\211FILM\r\n\032"
#define LR_NPY_MAGIC "\223NUMPY"

static inline bool lr_has_magic(const unsigned char *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

/* The part of a file that has not been read yet. */
typedef struct {
    const unsigned char *next, *end;
} lr_cursor;

static inline size_t lr_cursor_left(const lr_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->next);
}

/* Steps over `text` if it comes next. */
static inline bool lr_cursor_accept(lr_cursor *cursor, const char *text)
{
    if (!lr_has_magic(cursor->next, lr_cursor_left(cursor), text))
        return false;
    cursor->next += strlen(text);
    return true;
}

/* Reads decimal digits, of which there must be one. A huge number comes out as 10^15. */
bool lr_cursor_number(lr_cursor *cursor, long long *number);

/* Fails, calling the file truncated, unless `size` bytes are left. */
bool lr_cursor_require(const lr_cursor *cursor, size_t size, lr_error *error);

/* Copies a number of `size` bytes into this machine's order. */
static inline void lr_copy_number(void *to, const unsigned char *from, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)to)[i] = from[big_endian ? size - 1 - i : i];
}

/* Makes `file` a header followed by room for `body_size` bytes, and returns that room. */
unsigned char *lr_begin_file(lr_buffer *file, const void *header, size_t header_size,
                             size_t body_size, lr_error *error);

#endif
