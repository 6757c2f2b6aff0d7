/* OpenEXR's C++ library behind a C interface. No exception gets out. exr.c decides what the
 * channels mean. */
#ifndef LR_IO_OPENEXR_H
#define LR_IO_OPENEXR_H

#include "luaray.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lr_openexr lr_openexr;

/* Both ends are included. */
typedef struct {
    int left, top, right, bottom;
} lr_exr_window;

typedef struct {
    const char *name;
    int part;
    bool subsampled;
    lr_exr_window data, display; /* of its part */
} lr_exr_channel;

/* A pass that is saved alone gets the plain channel names that every program shows, and this
 * attribute to say what it is. */
#define LR_EXR_CONTENT_ATTRIBUTE "luaray:pass"

/* Reads the headers. The bytes must outlast the file. */
lr_openexr *lr_openexr_open(const unsigned char *bytes, size_t size, lr_error *error);
void lr_openexr_close(lr_openexr *file);
/* Of all the parts that are not deep, in order. */
const lr_exr_channel *lr_openexr_channels(const lr_openexr *file, size_t *count);
/* The content attribute, or "". */
const char *lr_openexr_content(const lr_openexr *file);

/* Reads rows `top` to `bottom` of the data window, 4 floats a pixel, from up to 4 different
 * channels of one part. Any but the first may be NULL, and its place is left as it was. */
bool lr_openexr_read(lr_openexr *file, const lr_exr_channel *const channels[4], int top, int bottom,
                     float *rows, lr_error *error);
/* The same, as RGBA, for a file whose first part holds luminance and chroma. */
bool lr_openexr_read_luminance_chroma(lr_openexr *file, int top, int bottom, float *rows,
                                      lr_error *error);

typedef struct {
    char name[32];
    const float *values;
    size_t stride; /* in floats */
} lr_exr_source;

/* `content` is the attribute's value, or NULL for none. */
bool lr_openexr_write(const lr_exr_source *sources, size_t count, int width, int height,
                      const char *content, lr_buffer *file, lr_error *error);

#ifdef __cplusplus
}
#endif

#endif
