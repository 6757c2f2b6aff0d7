/* OpenEXR through tinyexr, if the build has it. */
#include "io/codec.h"

#ifndef LR_HAVE_EXR

bool lr_has_exr(void)
{
    return false;
}

bool lr_exr_require(lr_error *error)
{
    return lr_fail(error, LR_ERROR_UNAVAILABLE,
                   "this luaray was built without EXR: install libtinyexr-dev (`make setup` does) "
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

#include <stdio.h>
#include <tinyexr.h>

bool lr_has_exr(void)
{
    return true;
}

bool lr_exr_require(lr_error *error)
{
    (void)error;
    return true;
}

/* A pass that is saved alone gets the plain channel names that every program shows, and this
 * attribute to say what it is. */
#define CONTENT_ATTRIBUTE "luaray:pass"

static const char *const layer_channels[LR_PASS_COUNT][3] = {
    [LR_PASS_DEPTH] = {"depth.Z"},
    [LR_PASS_NORMAL] = {"normal.X", "normal.Y", "normal.Z"},
    [LR_PASS_ALBEDO] = {"albedo.R", "albedo.G", "albedo.B"},
    [LR_PASS_ID] = {"id.V"},
    [LR_PASS_ELEMENT] = {"element.V"},
};
static const char *const color_channels[] = {"R", "G", "B", "A"};
static const char *const grey_channel[] = {"Y"};

enum { MOST_CHANNELS = 4 + 3 * LR_PASS_COUNT, VERSION_SIZE = 8 };

/* Takes over tinyexr's message. */
static bool fail_tinyexr(lr_error *error, const char *what, const char *message)
{
    const char *reason = message ? message : "no reason given";
    lr_fail(error, LR_ERROR_FORMAT, "%s (%.*s)", what, (int)strcspn(reason, "\n"), reason);
    if (message)
        FreeEXRErrorMessage(message);
    return false;
}

typedef struct {
    const char *name;
    const float *values;
    size_t stride;
} source_channel;

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const source_channel *)a)->name, ((const source_channel *)b)->name);
}

static size_t add_sources(source_channel *sources, const lr_image *layer, const char *const *names)
{
    size_t channels = layer ? (size_t)layer->info.channels : 0;
    for (size_t c = 0; c < channels; c++)
        sources[c] = (source_channel){names[c], layer->pixels + c, channels};
    return channels;
}

/* In order of name, as the format demands. */
static size_t list_sources(const lr_image *image, source_channel *sources)
{
    size_t count =
        add_sources(sources, image, image->info.channels == 1 ? grey_channel : color_channels);
    for (int pass = 0; pass < LR_PASS_COUNT; pass++)
        count += add_sources(sources + count, image->passes[pass], layer_channels[pass]);
    qsort(sources, count, sizeof *sources, compare_names);
    return count;
}

bool lr_exr_encode(const lr_image *image, const lr_save_options *options, lr_buffer *file,
                   lr_error *error)
{
    (void)options;
    source_channel sources[MOST_CHANNELS];
    size_t count = list_sources(image, sources), pixels = lr_image_pixel_count(image);
    float *planar = lr_alloc_raw(count * pixels, sizeof *planar, error);
    if (!planar)
        return false;
    EXRChannelInfo channels[MOST_CHANNELS] = {0};
    int types[MOST_CHANNELS];
    unsigned char *planes[MOST_CHANNELS];
    for (size_t c = 0; c < count; c++) {
        snprintf(channels[c].name, sizeof channels[c].name, "%s", sources[c].name);
        types[c] = TINYEXR_PIXELTYPE_FLOAT;
        planes[c] = (unsigned char *)(planar + c * pixels);
        for (size_t i = 0; i < pixels; i++)
            planar[c * pixels + i] = sources[c].values[i * sources[c].stride];
    }

    const char *content = lr_pass_name(image->info.content);
    EXRAttribute attribute = {.name = CONTENT_ATTRIBUTE,
                              .type = "string",
                              .value = (unsigned char *)content,
                              .size = (int)strlen(content)};
    EXRHeader header = {
        .num_custom_attributes = image->info.content != LR_PASS_COLOR,
        .custom_attributes = &attribute,
        .num_channels = (int)count,
        .channels = channels,
        .pixel_types = types,
        .requested_pixel_types = types,
        .compression_type =
            TINYEXR_COMPRESSIONTYPE_RLE, /* ZIP is a quarter smaller, 5 times slower */
    };
    EXRImage exr = {.images = planes,
                    .width = image->info.width,
                    .height = image->info.height,
                    .num_channels = (int)count};
    unsigned char *bytes = NULL;
    const char *message = NULL;
    size_t size = SaveEXRImageToMemory(&exr, &header, &bytes, &message);
    free(planar);
    if (size == 0)
        return fail_tinyexr(error, "tinyexr could not encode the image", message);
    *file = (lr_buffer){bytes, size};
    return true;
}

typedef struct {
    EXRHeader header;
    EXRImage image;
} exr_file;

/* tinyexr aborts on an unknown level mode. A writer that was killed leaves zeros in its table of
 * offsets, and tinyexr would look for those tiles past the end of the file. */
static bool check_tiles(const EXRHeader *header, const unsigned char *bytes, size_t size,
                        lr_error *error)
{
    if ((unsigned)header->tile_level_mode > TINYEXR_TILE_RIPMAP_LEVELS)
        return lr_fail(error, LR_ERROR_FORMAT, "the EXR header is damaged (unknown level mode)");
    uint64_t offset, table_end = size;
    for (size_t at = VERSION_SIZE + header->header_len; at + sizeof offset <= table_end;
         at += sizeof offset) {
        memcpy(&offset, bytes + at, sizeof offset);
        if (offset <= at || offset >= size)
            return lr_fail(error, LR_ERROR_FORMAT, "the EXR file is truncated or unfinished");
        table_end = offset < table_end ? offset : table_end;
    }
    return lr_image_check_size(header->tile_size_x, header->tile_size_y, error);
}

static bool read_header(EXRHeader *header, const unsigned char *bytes, size_t size, lr_error *error)
{
    EXRVersion version;
    const char *message = NULL;
    if (ParseEXRVersionFromMemory(&version, bytes, size) != TINYEXR_SUCCESS)
        return lr_fail(error, LR_ERROR_FORMAT, "the EXR header is damaged or truncated");
    if (version.multipart || version.non_image)
        return lr_fail(error, LR_ERROR_FORMAT, "deep and multi-part EXR files are not supported");
    if (ParseEXRHeaderFromMemory(header, &version, bytes, size, &message) != TINYEXR_SUCCESS)
        return fail_tinyexr(
            error, "the EXR header is damaged, or its compression is not RLE, ZIP or PIZ", message);

    const EXRBox2i *window = &header->data_window;
    long long width = (long long)window->max_x - window->min_x + 1;
    long long height = (long long)window->max_y - window->min_y + 1;
    if (!lr_image_check_size(width, height, error) ||
        (header->tiled && !check_tiles(header, bytes, size, error)))
        return false;
    /* No compression here packs more than deflate's 1032 bytes, or 516 halves, into one. */
    if (width * height * header->num_channels / 516 > (long long)size)
        return lr_fail(error, LR_ERROR_FORMAT,
                       "the file is truncated: it is too short for %lldx%lld pixels", width,
                       height);
    for (int c = 0; c < header->num_channels; c++) {
        if (header->channels[c].x_sampling != 1 || header->channels[c].y_sampling != 1)
            return lr_fail(error, LR_ERROR_FORMAT, "subsampled EXR channels are not supported");
        if (header->pixel_types[c] == TINYEXR_PIXELTYPE_HALF)
            header->requested_pixel_types[c] = TINYEXR_PIXELTYPE_FLOAT;
    }
    /* Rows carry their own y, yet tinyexr would flip a file that stores them from the bottom. */
    header->line_order = 0;
    return true;
}

/* The index of the channel called `prefix` + `name`, or -1. */
static int find_channel(const EXRHeader *header, const char *prefix, const char *name)
{
    size_t length = strlen(prefix);
    for (int c = 0; c < header->num_channels; c++) {
        const char *full = header->channels[c].name;
        if (strncmp(full, prefix, length) == 0 && strcmp(full + length, name) == 0)
            return c;
    }
    return -1;
}

static bool find_channels(const EXRHeader *header, const char *prefix, const char *const *names,
                          int count, int *found)
{
    for (int c = 0; c < count; c++) {
        found[c] = find_channel(header, prefix, names[c]);
        if (found[c] < 0)
            return false;
    }
    return true;
}

static bool find_rgba(const EXRHeader *header, const char *prefix, int found[4])
{
    found[3] = find_channel(header, prefix, "A");
    return find_channels(header, prefix, color_channels, 3, found);
}

/* Finds red, green, blue and alpha (-1 without one): the plain channels, or else grey, or else the
 * only layer that has colours. */
static bool find_picture(const EXRHeader *header, int found[4], lr_error *error)
{
    if (find_rgba(header, "", found))
        return true;
    found[0] = found[1] = found[2] = header->num_channels == 1 ? 0 : find_channel(header, "", "Y");
    if (found[0] >= 0)
        return true;
    int layers = 0;
    for (int c = 0; c < header->num_channels && layers < 2; c++) {
        const char *name = header->channels[c].name, *dot = strrchr(name, '.');
        if (!dot || strcmp(dot, ".R") != 0)
            continue;
        char prefix[sizeof header->channels[c].name];
        snprintf(prefix, sizeof prefix, "%.*s", (int)(dot + 1 - name), name);
        int candidate[4];
        if (find_rgba(header, prefix, candidate) && layers++ == 0)
            memcpy(found, candidate, sizeof candidate);
    }
    return layers == 1 ||
           lr_fail(error, LR_ERROR_FORMAT, "the EXR file has no R, G, B or Y channels%s",
                   layers ? ", and several layers that could be the picture" : "");
}

static lr_pass declared_content(const EXRHeader *header)
{
    for (int i = 0; i < header->num_custom_attributes; i++) {
        const EXRAttribute *attribute = &header->custom_attributes[i];
        if (strcmp(attribute->name, CONTENT_ATTRIBUTE) != 0)
            continue;
        for (lr_pass pass = 0; pass < LR_PASS_COUNT; pass++) {
            const char *name = lr_pass_name(pass);
            if ((size_t)attribute->size == strlen(name) &&
                lr_starts_with(attribute->value, strlen(name), name))
                return pass;
        }
    }
    return LR_PASS_COLOR;
}

/* Fills one channel of an image from the file's channel `source`. Scan lines are one big tile. */
static void copy_channel(const exr_file *file, int source, lr_image *image, int channel)
{
    const EXRHeader *header = &file->header;
    const lr_image_info *info = &image->info;
    EXRTile whole = {.width = info->width, .height = info->height, .images = file->image.images};
    const EXRTile *tiles = header->tiled ? file->image.tiles : &whole;
    int tile_count = header->tiled ? file->image.num_tiles : 1;
    size_t tile_width = (size_t)(header->tiled ? header->tile_size_x : info->width);
    size_t tile_height = (size_t)(header->tiled ? header->tile_size_y : info->height);
    size_t width = (size_t)info->width, height = (size_t)info->height;
    bool is_integer = header->pixel_types[source] == TINYEXR_PIXELTYPE_UINT;

    for (int t = 0; t < tile_count; t++) {
        size_t left = (size_t)tiles[t].offset_x * tile_width;
        size_t top = (size_t)tiles[t].offset_y * tile_height;
        const void *plane = tiles[t].images[source];
        for (size_t y = 0; y < tile_height && top + y < height; y++) {
            for (size_t x = 0; x < tile_width && left + x < width; x++) {
                size_t from = y * tile_width + x, to = (top + y) * width + left + x;
                image->pixels[to * (size_t)info->channels + (size_t)channel] =
                    is_integer ? (float)((const uint32_t *)plane)[from]
                               : ((const float *)plane)[from];
            }
        }
    }
}

static void copy_channels(const exr_file *file, const int *sources, lr_image *image)
{
    for (int c = 0; c < image->info.channels; c++) {
        if (sources[c] >= 0)
            copy_channel(file, sources[c], image, c);
    }
}

static bool copy_passes(const exr_file *file, lr_image *picture, lr_error *error)
{
    for (lr_pass pass = 0; pass < LR_PASS_COUNT; pass++) {
        int sources[4] = {-1, -1, -1, -1};
        if (!find_channels(&file->header, "", layer_channels[pass], lr_pass_channels(pass),
                           sources))
            continue;
        lr_image *layer = lr_image_add_pass(picture, pass, error);
        if (!layer)
            return false;
        copy_channels(file, sources, layer);
    }
    return true;
}

static lr_image *to_image(const exr_file *file, const int sources[4], lr_error *error)
{
    int width = file->image.width, height = file->image.height;
    lr_pass content = declared_content(&file->header);
    lr_image *image = content == LR_PASS_COLOR ? lr_image_create(width, height, error)
                                               : lr_image_allocate(width, height, content, error);
    if (!image)
        return NULL;
    copy_channels(file, sources, image);
    if (content == LR_PASS_COLOR && !copy_passes(file, image, error)) {
        lr_release(image);
        return NULL;
    }
    return image;
}

/* On failure tinyexr frees the image itself, but only as many channels as it is told it has. */
static bool read_pixels(exr_file *file, const unsigned char *bytes, size_t size, lr_error *error)
{
    const char *message = NULL;
    InitEXRImage(&file->image);
    file->image.num_channels = file->header.num_channels;
    int status = LoadEXRImageFromMemory(&file->image, &file->header, bytes, size, &message);
    return status == TINYEXR_SUCCESS ||
           fail_tinyexr(error, "the EXR file is damaged, truncated or of an unsupported kind",
                        message);
}

lr_image *lr_exr_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    exr_file file;
    InitEXRHeader(&file.header);
    int sources[4];
    lr_image *image = NULL;
    if (read_header(&file.header, bytes, size, error) &&
        find_picture(&file.header, sources, error) && read_pixels(&file, bytes, size, error)) {
        image = to_image(&file, sources, error);
        FreeEXRImage(&file.image);
    }
    FreeEXRHeader(&file.header);
    return image;
}

#endif
