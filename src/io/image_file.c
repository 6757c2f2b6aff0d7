/* Choosing an image format: by extension to write, and by the first bytes to read. */
#include "base/hash.h"
#include "image/display.h"
#include "io/codec.h"
#include "io/file.h"

#define FORMAT_NAMES "png, jpg, jpeg, bmp, tga, ppm, hdr, pfm, exr, npy or film"

typedef struct {
    const char *extension;
    lr_encoder *encode;
    bool is_exact;
} writer;

static const writer writers[] = {
    {"png", lr_png_encode, false}, {"jpg", lr_jpeg_encode, false}, {"jpeg", lr_jpeg_encode, false},
    {"bmp", lr_bmp_encode, false}, {"tga", lr_tga_encode, false},  {"ppm", lr_ppm_encode, false},
    {"hdr", lr_hdr_encode, false}, {"pfm", lr_pfm_encode, true},   {"exr", lr_exr_encode, true},
    {"npy", lr_npy_encode, true},  {"film", lr_film_encode, true},
};

/* Each has one of the two decoders. */
typedef struct {
    const char *magic;
    lr_image_decoder *to_image;
    lr_bitmap_decoder *to_bitmap;
} reader;

static const reader readers[] = {
    {LR_FILM_MAGIC, .to_image = lr_film_decode},
    {LR_NPY_MAGIC, .to_image = lr_npy_decode},
    {"v/1\001", .to_image = lr_exr_decode},
    {"PF", .to_image = lr_pfm_decode},
    {"Pf", .to_image = lr_pfm_decode},
    {"P2", .to_bitmap = lr_ppm_decode},
    {"P3", .to_bitmap = lr_ppm_decode},
    {"P5", .to_bitmap = lr_ppm_decode},
    {"P6", .to_bitmap = lr_ppm_decode},
    {"RIFF", .to_bitmap = lr_webp_decode},
    {"", .to_bitmap = lr_stb_decode},
};

static const writer *find_writer(const char *extension, lr_error *error)
{
    for (size_t i = 0; i < sizeof writers / sizeof *writers; i++) {
        if (lr_equal_ignoring_case(extension, writers[i].extension))
            return writers[i].encode != lr_exr_encode || lr_exr_require(error) ? &writers[i] : NULL;
    }
    if (extension[0] == '\0')
        lr_fail(error, LR_ERROR_ARGUMENT, "no extension names the format: use " FORMAT_NAMES);
    else
        lr_fail(error, LR_ERROR_ARGUMENT, "unknown image format '%.100s': use " FORMAT_NAMES,
                extension);
    return NULL;
}

bool lr_image_encode(const lr_image *image, const char *format, const lr_save_options *options,
                     lr_buffer *file, lr_error *error)
{
    lr_save_options chosen = options ? *options : lr_save_defaults();
    const writer *found = find_writer(format, error);
    if (!found || !lr_save_options_check(&chosen, error))
        return false;
    if (image->info.content != LR_PASS_COLOR && !found->is_exact)
        return lr_fail(error, LR_ERROR_ARGUMENT,
                       "the %s pass is data, which %s would damage: save it as npy, exr, pfm or "
                       "film, or make a picture of it with :visualize()",
                       lr_pass_name(image->info.content), found->extension);
    return found->encode(image, &chosen, file, error);
}

bool lr_image_check_path(const char *path, lr_error *error)
{
    return find_writer(lr_path_extension(path), error) ||
           lr_fail_within(error, "cannot write '%.800s': ", path);
}

bool lr_image_save(const lr_image *image, const char *path, const lr_save_options *options,
                   lr_error *error)
{
    lr_buffer file;
    if (!lr_image_encode(image, lr_path_extension(path), options, &file, error))
        return lr_fail_within(error, "cannot write '%.800s': ", path);
    bool saved = lr_write_file(path, file.bytes, file.size, error);
    lr_buffer_free(&file);
    return saved;
}

static const reader *find_reader(const unsigned char *bytes, size_t size)
{
    const reader *found = readers;
    while (found->magic[0] != '\0' && !lr_has_magic(bytes, size, found->magic))
        found++;
    return found;
}

lr_image *lr_image_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    const reader *found = find_reader(bytes, size);
    if (found->to_image)
        return found->to_image(bytes, size, error);
    lr_bitmap *bitmap = found->to_bitmap(bytes, size, error);
    lr_image *image = bitmap ? lr_bitmap_to_image(bitmap, error) : NULL;
    lr_release(bitmap);
    return image;
}

lr_bitmap *lr_bitmap_decode(const void *bytes, size_t size, lr_error *error)
{
    const reader *found = find_reader(bytes, size);
    if (found->to_bitmap)
        return found->to_bitmap(bytes, size, error);
    lr_image *image = found->to_image(bytes, size, error);
    lr_bitmap *bitmap = image ? lr_image_freeze(image, error) : NULL;
    lr_release(image);
    return bitmap;
}

static void *finish_loading(const char *path, lr_buffer *file, void *handle, lr_error *error)
{
    lr_buffer_free(file);
    if (!handle)
        lr_prefix_error(error, "cannot read '%.800s': ", path);
    return handle;
}

lr_image *lr_image_load(const char *path, lr_error *error)
{
    lr_buffer file;
    if (!lr_read_file(path, &file, error))
        return NULL;
    return finish_loading(path, &file, lr_image_decode(file.bytes, file.size, error), error);
}

lr_bitmap *lr_bitmap_reload(const char *path, lr_bitmap *earlier, lr_error *error)
{
    lr_buffer file;
    if (!lr_read_file(path, &file, error))
        return NULL;
    lr_key key = {0};
    lr_key_add(&key, file.bytes, file.size);
    if (earlier && lr_key_equal(earlier->file_key, key))
        return finish_loading(path, &file, lr_retain(earlier), error);
    lr_bitmap *bitmap = lr_bitmap_decode(file.bytes, file.size, error);
    if (bitmap)
        bitmap->file_key = key;
    return finish_loading(path, &file, bitmap, error);
}

lr_bitmap *lr_bitmap_load(const char *path, lr_error *error)
{
    return lr_bitmap_reload(path, NULL, error);
}
