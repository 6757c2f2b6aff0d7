/* docs/formats.md gives the layout. Users keep these files: a change needs a new version, and
 * every older one must still be read. */
#include "io/film.h"

#include "base/hash.h"
#include "io/codec.h"
#include "io/file.h"

enum { FILM_VERSION = 1 };
enum { HAS_COUNTS = 1, IS_DENOISED = 2, IS_EDITED = 4, KNOWN_FLAGS = 7 };

/* The file's own numbers for its contents, which stay as they are if lr_pass grows. A pass is
 * present if the bit of its number is set. */
static const lr_pass contents[] = {LR_PASS_COLOR,  LR_PASS_DEPTH, LR_PASS_NORMAL,
                                   LR_PASS_ALBEDO, LR_PASS_ID,    LR_PASS_ELEMENT};
enum { CONTENT_COUNT = sizeof contents / sizeof *contents };
_Static_assert(CONTENT_COUNT == LR_PASS_LIMIT, "every pass needs a number");

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t flags;
    uint32_t width, height;
    uint32_t layers; /* bit n: contents[n] is there. The first is the image, the rest its passes. */
    uint32_t samples, first_sample;
    uint32_t range_count;
    uint64_t sums_size;
    lr_key render_key;
} film_header;
_Static_assert(sizeof(film_header) == 64, "the header has no padding");

static bool has_layer(const film_header *header, int number)
{
    return header->layers >> number & 1;
}

/* All between the header and the checksum, but for the sums. */
static size_t image_size(const film_header *header)
{
    size_t pixel_size = header->flags & HAS_COUNTS ? sizeof(uint32_t) : 0;
    for (int number = 0; number < CONTENT_COUNT; number++) {
        if (has_layer(header, number))
            pixel_size += (size_t)lr_pass_channels(contents[number]) * sizeof(float);
    }
    return (size_t)header->width * header->height * pixel_size +
           header->range_count * sizeof(lr_sample_range);
}

static const lr_image *layer_of(const lr_image *image, int number)
{
    return image->info.content == contents[number] ? image : lr_image_pass(image, contents[number]);
}

static unsigned char *put(unsigned char *to, const void *items, size_t count, size_t size)
{
    if (!items)
        return to;
    memcpy(to, items, count * size);
    return to + count * size;
}

static bool encode(const lr_image *image, const void *sums, size_t sums_size, lr_buffer *file,
                   lr_error *error)
{
    film_header header = {
        .version = FILM_VERSION,
        .flags = (image->sample_counts ? HAS_COUNTS : 0) |
                 (image->info.denoised ? IS_DENOISED : 0) |
                 (lr_image_is_edited(image) ? IS_EDITED : 0),
        .width = (uint32_t)image->info.width,
        .height = (uint32_t)image->info.height,
        .samples = (uint32_t)image->info.samples,
        .first_sample = (uint32_t)image->info.first_sample,
        .range_count = (uint32_t)image->range_count,
        .sums_size = sums_size,
        .render_key = image->render_key,
    };
    memcpy(header.magic, LR_FILM_MAGIC, sizeof header.magic);
    for (int number = 0; number < CONTENT_COUNT; number++)
        header.layers |= layer_of(image, number) ? 1U << number : 0;

    size_t body_size = image_size(&header) + sums_size + sizeof(lr_key);
    unsigned char *next = lr_begin_file(file, &header, sizeof header, body_size, error);
    if (!next)
        return false;
    for (int number = 0; number < CONTENT_COUNT; number++) {
        const lr_image *layer = layer_of(image, number);
        if (layer)
            next = put(next, layer->pixels, lr_image_value_count(layer), sizeof(float));
    }
    next = put(next, image->sample_counts, lr_image_pixel_count(image), sizeof(uint32_t));
    next = put(next, image->ranges, image->range_count, sizeof(lr_sample_range));
    next = put(next, sums, sums_size, 1);
    lr_key checksum = lr_key_of_bytes(file->bytes, file->size - sizeof checksum);
    memcpy(next, &checksum, sizeof checksum);
    return true;
}

bool lr_film_encode(const lr_image *image, const lr_save_options *options, lr_buffer *file,
                    lr_error *error)
{
    (void)options;
    return encode(image, NULL, 0, file, error);
}

bool lr_checkpoint_save(const char *path, const lr_image *image, const void *sums, size_t size,
                        lr_error *error)
{
    lr_buffer file;
    if (!encode(image, sums, size, &file, error))
        return lr_fail_within(error, "cannot write '%.800s': ", path);
    bool saved = lr_write_file(path, file.bytes, file.size, error);
    lr_buffer_free(&file);
    return saved;
}

static bool fail_damaged(lr_error *error, const char *why)
{
    return lr_fail(error, LR_ERROR_FORMAT, "the film is damaged: %s", why);
}

static bool check_header(const film_header *header, lr_error *error)
{
    if (header->version > FILM_VERSION)
        return lr_fail(error, LR_ERROR_FORMAT,
                       "the film has version %u, which is newer than this luaray reads (up to %d)",
                       header->version, FILM_VERSION);
    /* Only a picture has passes and sample counts. */
    bool is_lone_pass = __builtin_popcount(header->layers) == 1 && !(header->flags & HAS_COUNTS);
    if (header->version == 0 || header->flags > KNOWN_FLAGS || header->layers >> CONTENT_COUNT ||
        !(has_layer(header, 0) || is_lone_pass) || header->samples > LR_MAX_SAMPLES ||
        header->first_sample > LR_MAX_SAMPLES || header->sums_size > SIZE_MAX / 2)
        return fail_damaged(error, "its header makes no sense");
    return lr_image_check_size(header->width, header->height, error) ||
           lr_fail_within(error, "the film is damaged: ");
}

/* Leaves the cursor after the header of a file that is whole. */
static bool read_header(lr_cursor *cursor, film_header *header, lr_error *error)
{
    const unsigned char *start = cursor->next;
    if (!lr_has_magic(start, lr_cursor_left(cursor), LR_FILM_MAGIC))
        return lr_fail(error, LR_ERROR_FORMAT, "not a film, or a damaged one");
    if (lr_cursor_left(cursor) < sizeof *header)
        return fail_damaged(error, "it is truncated within its header");
    memcpy(header, start, sizeof *header);
    cursor->next += sizeof *header;
    if (!check_header(header, error))
        return false;

    lr_key checksum;
    size_t body_size = image_size(header) + header->sums_size;
    if (!lr_cursor_require(cursor, body_size + sizeof checksum, error))
        return lr_fail_within(error, "the film is damaged: ");
    if (lr_cursor_left(cursor) > body_size + sizeof checksum)
        return fail_damaged(error, "it is longer than its header says");
    memcpy(&checksum, cursor->next + body_size, sizeof checksum);
    return lr_key_equal(checksum, lr_key_of_bytes(start, sizeof *header + body_size)) ||
           fail_damaged(error, "its checksum does not match");
}

static void *take(lr_cursor *cursor, size_t count, size_t size, lr_error *error)
{
    void *copy = lr_duplicate(cursor->next, count, size, error);
    cursor->next += count * size;
    return copy;
}

static bool read_layers(lr_cursor *cursor, const film_header *header, lr_image *image,
                        lr_error *error)
{
    for (int number = 0; number < CONTENT_COUNT; number++) {
        if (!has_layer(header, number))
            continue;
        lr_image *layer = contents[number] == image->info.content
                              ? image
                              : lr_image_add_pass(image, contents[number], error);
        if (!layer)
            return false;
        size_t size = lr_image_value_count(layer) * sizeof(float);
        memcpy(layer->pixels, cursor->next, size);
        cursor->next += size;
    }
    return true;
}

/* Merging relies on no pixel having more samples than the image's ranges hold. */
static bool check_samples(const lr_image *image, lr_error *error)
{
    uint32_t held = image->range_count ? 0 : LR_MAX_SAMPLES - (uint32_t)image->info.first_sample;
    uint32_t previous_end = 0;
    for (size_t i = 0; i < image->range_count; i++) {
        lr_sample_range range = image->ranges[i];
        if (range.first < previous_end || range.end <= range.first || range.end > LR_MAX_SAMPLES)
            return fail_damaged(error, "its sample ranges make no sense");
        held += range.end - range.first;
        previous_end = range.end;
    }
    return lr_image_most_samples(image) <= held ||
           fail_damaged(error, "its sample counts make no sense");
}

static bool read_image(lr_cursor *cursor, const film_header *header, lr_image *image,
                       lr_error *error)
{
    image->info.samples = (int)header->samples;
    image->info.first_sample = (int)header->first_sample;
    image->info.denoised = header->flags & IS_DENOISED;
    image->edited = header->flags & IS_EDITED;
    image->render_key = header->render_key;
    if (!read_layers(cursor, header, image, error))
        return false;
    if (header->flags & HAS_COUNTS) {
        image->sample_counts = take(cursor, lr_image_pixel_count(image), sizeof(uint32_t), error);
        if (!image->sample_counts)
            return false;
    }
    if (header->range_count) {
        image->ranges = take(cursor, header->range_count, sizeof(lr_sample_range), error);
        if (!image->ranges)
            return false;
        image->range_count = header->range_count;
    }
    return check_samples(image, error);
}

static bool read_sums(lr_cursor *cursor, size_t size, lr_buffer *sums, lr_error *error)
{
    unsigned char *bytes = size ? take(cursor, size, 1, error) : NULL;
    if (size && !bytes)
        return false;
    *sums = (lr_buffer){bytes, size};
    return true;
}

/* `sums` may be NULL. */
static lr_image *decode(const unsigned char *bytes, size_t size, lr_buffer *sums, lr_error *error)
{
    lr_cursor cursor = {bytes, bytes + size};
    film_header header;
    if (!read_header(&cursor, &header, error))
        return NULL;
    lr_image *image = lr_image_allocate((int)header.width, (int)header.height,
                                        contents[__builtin_ctz(header.layers)], error);
    if (image && read_image(&cursor, &header, image, error) &&
        (!sums || read_sums(&cursor, header.sums_size, sums, error)))
        return image;
    lr_release(image);
    return NULL;
}

lr_image *lr_film_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    return decode(bytes, size, NULL, error);
}

lr_image *lr_checkpoint_load(const char *path, lr_buffer *sums, lr_error *error)
{
    lr_buffer file;
    if (!lr_read_file(path, &file, error))
        return NULL;
    lr_image *image = decode(file.bytes, file.size, sums, error);
    lr_buffer_free(&file);
    if (!image)
        lr_prefix_error(error, "cannot read '%.800s': ", path);
    return image;
}
