/* EXR files, if the build has OpenEXR: which channels are the picture, and which its passes. */
#include "io/codec.h"

#ifndef LR_HAVE_EXR

bool lr_has_exr(void)
{
    return false;
}

bool lr_exr_require(lr_error *error)
{
    return lr_fail(error, LR_ERROR_UNAVAILABLE,
                   "this luaray was built without EXR: install libopenexr-dev (`make setup` does) "
                   "and build again");
}

bool lr_exr_encode(const lr_image *image, const lr_save_options *options, lr_buffer *file,
                   lr_error *error)
{
    (void)image, (void)options, (void)file;
    return lr_exr_require(error);
}

lr_image *lr_exr_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    (void)bytes, (void)size;
    lr_exr_require(error);
    return NULL;
}

#else

#include "base/interrupt.h"
#include "io/file.h"
#include "io/openexr.h"

#include <stdio.h>

bool lr_has_exr(void)
{
    return true;
}

bool lr_exr_require(lr_error *error)
{
    (void)error;
    return true;
}

/* ---- Writing ---- */

static size_t add_sources(lr_exr_source *sources, const lr_image *image, bool is_layer)
{
    const lr_pass_info *pass = &lr_passes[image->info.content];
    for (int c = 0; c < pass->channels; c++) {
        lr_exr_source *source = &sources[c];
        *source = (lr_exr_source){.values = image->pixels + c, .stride = (size_t)pass->channels};
        if (is_layer)
            snprintf(source->name, sizeof source->name, "%s.%c", pass->name,
                     pass->channel_letters[c]);
        else
            source->name[0] = (pass->channels == 1 ? "Y" : "RGBA")[c];
    }
    return (size_t)pass->channels;
}

bool lr_exr_encode(const lr_image *image, const lr_save_options *options, lr_buffer *file,
                   lr_error *error)
{
    (void)options;
    lr_exr_source sources[4 * LR_PASS_LIMIT];
    size_t count = add_sources(sources, image, false);
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++)
        if (image->passes[pass])
            count += add_sources(sources + count, image->passes[pass], true);
    lr_pass content = image->info.content;
    return lr_openexr_write(sources, count, image->info.width, image->info.height,
                            content == LR_PASS_COLOR ? NULL : lr_pass_name(content), file, error);
}

/* ---- Finding the channels ---- */

/* The start of a channel's name, with its final dot; empty for the plain channels. */
typedef struct {
    char text[256];
} layer_name;

/* The channels of one image, all from one part. Those that it lacks are NULL. */
typedef struct {
    const lr_exr_channel *channels[4];
    layer_name name;
    bool is_grey, is_luminance_chroma;
} layer;

static layer_name layer_name_of(const char *channel)
{
    const char *dot = strrchr(channel, '.');
    layer_name name;
    snprintf(name.text, sizeof name.text, "%.*s", dot ? (int)(dot + 1 - channel) : 0, channel);
    return name;
}

/* In the given part, or in any if that is negative. */
static const lr_exr_channel *find_channel(const lr_openexr *file, int part, const char *prefix,
                                          const char *name)
{
    size_t count, length = strlen(prefix);
    const lr_exr_channel *channels = lr_openexr_channels(file, &count);
    for (const lr_exr_channel *channel = channels; channel < channels + count; channel++)
        if ((part < 0 || channel->part == part) && strncmp(channel->name, prefix, length) == 0 &&
            lr_equal_ignoring_case(channel->name + length, name))
            return channel;
    return NULL;
}

/* A channel for each letter, and alpha if there is one. */
static bool find_layer(const lr_openexr *file, const char *prefix, const char *letters,
                       layer *found)
{
    *found = (layer){.name = layer_name_of(prefix)};
    int part = -1;
    for (size_t c = 0; c == 0 || letters[c]; c++) {
        found->channels[c] = find_channel(file, part, prefix, (char[]){letters[c], '\0'});
        if (!found->channels[c])
            return false;
        part = found->channels[c]->part;
    }
    found->channels[3] = find_channel(file, part, prefix, "A");
    return true;
}

static bool ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text);
    return length >= strlen(ending) &&
           lr_equal_ignoring_case(text + length - strlen(ending), ending);
}

/* The layer with colours whose name ends so. */
static bool find_named_picture(const lr_openexr *file, const char *ending, layer *found)
{
    size_t count;
    const lr_exr_channel *channels = lr_openexr_channels(file, &count);
    for (size_t i = 0; i < count; i++) {
        layer_name name = layer_name_of(channels[i].name);
        if (ends_with(name.text, ending) && find_layer(file, name.text, "RGB", found))
            return true;
    }
    return false;
}

static bool find_only_picture(const lr_openexr *file, layer *found, lr_error *error)
{
    size_t count;
    const lr_exr_channel *channels = lr_openexr_channels(file, &count);
    if (!find_named_picture(file, "", found))
        return lr_fail(error, LR_ERROR_FORMAT, "the EXR file has no R, G, B or Y channels");
    for (size_t i = 0; i < count; i++) {
        layer_name name = layer_name_of(channels[i].name);
        layer other;
        if (strcmp(name.text, found->name.text) != 0 && find_layer(file, name.text, "RGB", &other))
            return lr_fail(error, LR_ERROR_FORMAT,
                           "the EXR file has no R, G, B or Y channels, and several layers that "
                           "could be the picture, such as %sR and %sR",
                           found->name.text, name.text);
    }
    return true;
}

static bool find_picture(const lr_openexr *file, layer *found, lr_error *error)
{
    /* What Blender and other renderers call the finished picture, best first. */
    static const char *const known[] = {"Composite.Combined.", "Combined.", "beauty.", "rgba."};
    /* Searches take the square of the count. Real files have a few hundred channels at most. */
    enum { MAX_CHANNELS = 4096 };
    size_t count;
    const lr_exr_channel *channels = lr_openexr_channels(file, &count);
    if (count > MAX_CHANNELS)
        return lr_fail(error, LR_ERROR_LIMIT, "too many EXR channels: the limit is %d",
                       MAX_CHANNELS);
    if (find_layer(file, "", "RGB", found))
        return true;
    if (find_layer(file, "", "Y", found) || count == 1) {
        found->channels[0] = count == 1 ? channels : found->channels[0];
        found->is_luminance_chroma =
            found->channels[0]->part == 0 && find_channel(file, 0, "", "RY");
        found->is_grey = !found->is_luminance_chroma;
        return true;
    }
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (find_named_picture(file, known[i], found))
            return true;
    return find_only_picture(file, found, error);
}

/* Under our own name, or else as Blender's guide for denoising beside the picture's layer. */
static bool find_pass(const lr_openexr *file, const layer *picture, lr_pass pass, layer *found)
{
    const lr_pass_info *info = &lr_passes[pass];
    layer_name name;
    snprintf(name.text, sizeof name.text, "%s.", info->name);
    if (find_layer(file, name.text, info->channel_letters, found))
        return true;
    if ((pass != LR_PASS_ALBEDO && pass != LR_PASS_NORMAL) ||
        !ends_with(picture->name.text, "Combined."))
        return false;
    int view_layer = (int)(strlen(picture->name.text) - strlen("Combined."));
    snprintf(name.text, sizeof name.text, "%.*sDenoising %s.", view_layer, picture->name.text,
             pass == LR_PASS_ALBEDO ? "Albedo" : "Normal");
    return find_layer(file, name.text, info->channel_letters, found);
}

/* ---- Reading ---- */

enum { STRIP_ROWS = 32 };

static int64_t width_of(lr_exr_window window)
{
    return (int64_t)window.right - window.left + 1;
}

static int64_t height_of(lr_exr_window window)
{
    return (int64_t)window.bottom - window.top + 1;
}

static bool check_layer(const layer *source, lr_error *error)
{
    for (int c = 0; c < 4; c++)
        if (source->channels[c] && source->channels[c]->subsampled)
            return lr_fail(error, LR_ERROR_FORMAT, "the EXR channel %s is subsampled",
                           source->channels[c]->name);
    lr_exr_window data = source->channels[0]->data;
    return lr_image_check_size(width_of(data), height_of(data), error);
}

/* Copies what the display window shows of row `y` of the data window. */
static void copy_row(const layer *source, const float *row, int y, lr_image *image)
{
    lr_exr_window data = source->channels[0]->data, display = source->channels[0]->display;
    int64_t channels = image->info.channels, start = (int64_t)(y - display.top) * image->info.width;
    int left = data.left > display.left ? data.left : display.left;
    for (int x = left; x <= data.right && x <= display.right; x++) {
        const float *from = row + 4 * (size_t)(x - data.left);
        float *to = image->pixels + channels * (start + x - display.left);
        for (int c = 0; c < channels; c++)
            to[c] = from[source->is_grey && c < 3 ? 0 : c];
    }
}

/* Fills an image of the display window's size, which all parts share. */
static bool read_layer(lr_openexr *file, const layer *source, lr_image *image, lr_error *error)
{
    if (!check_layer(source, error))
        return false;
    lr_exr_window data = source->channels[0]->data, display = source->channels[0]->display;
    if (width_of(display) != image->info.width || height_of(display) != image->info.height)
        return lr_fail(error, LR_ERROR_FORMAT, "the EXR file's parts differ in display window");
    size_t row_size = 4 * (size_t)width_of(data);
    float *rows = lr_alloc(STRIP_ROWS * row_size, sizeof *rows, error);
    bool ok = rows != NULL;
    int last = data.bottom < display.bottom ? data.bottom : display.bottom;
    for (int top = data.top > display.top ? data.top : display.top; ok && top <= last;
         top += STRIP_ROWS) {
        int bottom = last - top < STRIP_ROWS ? last : top + STRIP_ROWS - 1;
        ok = lr_keep_going(error) &&
             (source->is_luminance_chroma
                  ? lr_openexr_read_luminance_chroma(file, top, bottom, rows, error)
                  : lr_openexr_read(file, source->channels, top, bottom, rows, error));
        for (int y = top; ok && y <= bottom; y++)
            copy_row(source, rows + (size_t)(y - top) * row_size, y, image);
    }
    free(rows);
    return ok;
}

static bool read_picture(lr_openexr *file, const layer *picture, lr_image *image, lr_error *error)
{
    if (!read_layer(file, picture, image, error))
        return false;
    if (image->info.content != LR_PASS_COLOR)
        return true;
    for (size_t i = 0; !picture->channels[3] && i < lr_image_pixel_count(image); i++)
        image->pixels[4 * i + 3] = 1;
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++) {
        layer source;
        if (pass == LR_PASS_COLOR || !find_pass(file, picture, pass, &source))
            continue;
        lr_image *added = lr_image_add_pass(image, pass, error);
        if (!added || !read_layer(file, &source, added, error))
            return false;
    }
    return true;
}

static void skip_name(lr_cursor *cursor)
{
    const unsigned char *end = memchr(cursor->next, 0, lr_cursor_left(cursor));
    cursor->next = end ? end + 1 : cursor->end;
}

/* OpenEXR fills as much memory as an attribute claims, up to gigabytes, before it finds that the
 * file is shorter. An attribute is two names, a size and a value. A zero byte ends each header, and
 * another the list of several. */
static bool check_attribute_sizes(const unsigned char *bytes, size_t size, lr_error *error)
{
    enum { VERSION_END = 8, FLAGS = 5, MULTI_PART = 0x10 };
    lr_cursor rest = {bytes, bytes + size};
    if (!lr_cursor_require(&rest, VERSION_END, error))
        return false;
    for (rest.next += VERSION_END; lr_cursor_require(&rest, 2, error);) {
        if (rest.next[0] == 0 && (rest.next[1] == 0 || !(bytes[FLAGS] & MULTI_PART)))
            return true;
        rest.next += rest.next[0] == 0;
        skip_name(&rest);
        skip_name(&rest);
        uint32_t length;
        if (!lr_cursor_require(&rest, sizeof length, error))
            return false;
        memcpy(&length, rest.next, sizeof length);
        if (!lr_cursor_require(&rest, sizeof length + length, error))
            return false;
        rest.next += sizeof length + length;
    }
    return false;
}

static lr_pass declared_content(const lr_openexr *file)
{
    for (lr_pass pass = 0; pass < LR_PASS_LIMIT; pass++)
        if (strcmp(lr_openexr_content(file), lr_pass_name(pass)) == 0)
            return pass;
    return LR_PASS_COLOR;
}

lr_image *lr_exr_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    lr_openexr *file =
        check_attribute_sizes(bytes, size, error) ? lr_openexr_open(bytes, size, error) : NULL;
    layer picture;
    lr_image *image = NULL;
    if (file && find_picture(file, &picture, error)) {
        lr_exr_window display = picture.channels[0]->display;
        if (lr_image_check_size(width_of(display), height_of(display), error))
            image = lr_image_allocate((int)width_of(display), (int)height_of(display),
                                      declared_content(file), error);
    }
    if (image && !read_picture(file, &picture, image, error)) {
        lr_release(image);
        image = NULL;
    }
    lr_openexr_close(file);
    return image;
}

#endif
