/* The file as a whole: its container, its extensions, and the order of reading. */
#include "io/model/gltf/gltf.h"

#include "io/model/gltf/reader.h"

#ifdef LR_HAVE_TINYGLTF

#include "io/file.h"

#include <string.h>

bool lr_has_gltf(void)
{
    return true;
}

/* ---- Extensions ---- */

static const char *const known_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_xmp_json_ld", /* credits and the like, which change no picture */
#ifdef LR_HAVE_DRACO
    "KHR_draco_mesh_compression",
#endif
#ifdef LR_HAVE_MESHOPT
    "EXT_meshopt_compression",
#endif
#ifdef LR_HAVE_WEBP
    "EXT_texture_webp",
#endif
};

static bool is_known(const char *name)
{
    for (size_t i = 0; i < sizeof known_extensions / sizeof *known_extensions; i++)
        if (strcmp(name, known_extensions[i]) == 0)
            return true;
    return false;
}

static const char *remedy_for(const char *name)
{
    if (strcmp(name, "KHR_draco_mesh_compression") == 0)
        return "; install libdraco-dev and rebuild luaray";
    if (strcmp(name, "EXT_meshopt_compression") == 0)
        return "; install libmeshoptimizer-dev and rebuild luaray";
    return strcmp(name, "EXT_texture_webp") == 0 ? "; install libwebp-dev and rebuild luaray" : "";
}

static bool check_extensions(lr_gltf_reader *reader)
{
    lr_gltf_names required = reader->json->extensions_required;
    lr_gltf_names used = reader->json->extensions_used;
    for (size_t i = 0; i < required.count; i++)
        if (!is_known(required.items[i]))
            return lr_fail(reader->error, LR_ERROR_UNAVAILABLE,
                           "it requires the extension %.100s, which is not supported%s",
                           required.items[i], remedy_for(required.items[i]));
    for (size_t i = 0; i < used.count; i++)
        if (!is_known(used.items[i]))
            lr_gltf_warn(reader, "the extension %.100s is not supported, and is ignored%s",
                         used.items[i], remedy_for(used.items[i]));
    return true;
}

/* ---- The container ---- */

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static size_t word_at(const unsigned char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Points `text` at the JSON chunk of a GLB, and `binary` at its buffer if it has one. */
static bool split_glb(const lr_buffer *file, lr_buffer *text, lr_gltf_bytes *binary,
                      bool *version_one, lr_error *error)
{
    size_t version = word_at(file->bytes + 4), end = word_at(file->bytes + 8);
    *version_one = version == 1;
    if (version != 2)
        return lr_fail(error, LR_ERROR_FORMAT, "the GLB's version must be 2, got %zu", version);
    if (end > file->size)
        return lr_fail(error, LR_ERROR_FORMAT, "it is cut short: it has %zu of its %zu bytes",
                       file->size, end);
    *text = (lr_buffer){0};
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= end && !binary->bytes;) {
        size_t size = word_at(file->bytes + at);
        const unsigned char *type = file->bytes + at + 4;
        at += CHUNK_HEADER_SIZE;
        if (size > file->size - at)
            return lr_fail(error, LR_ERROR_FORMAT,
                           "it is cut short: a chunk of %zu bytes has only %zu", size,
                           file->size - at);
        if (memcmp(type, "JSON", 4) == 0 && !text->bytes)
            *text = (lr_buffer){file->bytes + at, size};
        else if (memcmp(type, "BIN", 4) == 0)
            *binary = (lr_gltf_bytes){file->bytes + at, size};
        at += size;
    }
    return text->bytes || lr_fail(error, LR_ERROR_FORMAT, "the GLB has no JSON chunk");
}

/* The bytes of the UTF-8 character that starts here, or 0 if none does. */
static size_t utf8_length(const unsigned char *at, size_t left)
{
    if (*at < 0x80)
        return 1;
    size_t length = 2 + (*at >= 0xe0) + (*at >= 0xf0);
    if (*at < 0xc2 || *at > 0xf4 || length > left)
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

/* Some exporters write names in the system's code page, which would fail the whole JSON. */
static void replace_bad_utf8(lr_buffer text)
{
    for (size_t i = 0; i < text.size;) {
        size_t length = utf8_length(text.bytes + i, text.size - i);
        if (length == 0)
            text.bytes[i] = '?';
        i += length;
    }
}

static lr_gltf_json *parse_file(const lr_buffer *file, lr_gltf_bytes *binary, bool *version_one,
                                lr_error *error)
{
    lr_buffer text = *file;
    bool is_glb = file->size >= GLB_HEADER_SIZE && memcmp(file->bytes, "glTF", 4) == 0;
    if (is_glb && !split_glb(file, &text, binary, version_one, error))
        return NULL;
    replace_bad_utf8(text);
    return lr_gltf_parse((const char *)text.bytes, text.size, version_one, error);
}

/* ---- Reading ---- */

static bool read_shown_meshes(lr_gltf_reader *reader)
{
    const lr_doc *doc = reader->doc;
    bool *shown = lr_alloc(reader->json->meshes.count, sizeof *shown, reader->error);
    for (size_t i = 0; shown && i < doc->shown_count; i++) {
        uint32_t mesh = doc->nodes.items[doc->placements.items[i].node].mesh;
        if (mesh != LR_NO_INDEX)
            shown[mesh] = true;
    }
    bool ok = shown && lr_gltf_read_materials(reader, shown) && lr_gltf_read_meshes(reader, shown);
    free(shown);
    return ok;
}

static bool read_document(lr_gltf_reader *reader, bool animated)
{
    const char *complaints = reader->json->complaints;
    if (*complaints)
        lr_gltf_warn(reader, "a part is left out: %.*s", (int)strcspn(complaints, "\n"),
                     complaints);
    return check_extensions(reader) && lr_gltf_read_nodes(reader) &&
           (!animated || lr_gltf_read_animations(reader)) &&
           lr_doc_place_nodes(reader->doc, reader->error) && read_shown_meshes(reader) &&
           lr_doc_check_skins(reader->doc, reader->error) && lr_gltf_mark_outlines(reader);
}

static bool read_with_caches(lr_gltf_reader *reader, bool animated)
{
    const lr_gltf_json *json = reader->json;
    size_t cached = json->buffers.count + json->views.count + json->accessors.count;
    reader->buffers = lr_alloc(cached, sizeof *reader->buffers, reader->error);
    reader->images = lr_alloc(json->images.count, sizeof *reader->images, reader->error);
    reader->uv_sets = lr_alloc(json->materials.count + 1, sizeof *reader->uv_sets, reader->error);
    bool ok = reader->buffers && reader->images && reader->uv_sets;
    if (ok) {
        reader->views = reader->buffers + json->buffers.count;
        reader->accessors = reader->views + json->views.count;
        ok = read_document(reader, animated);
        for (size_t i = 0; i < cached; i++)
            lr_buffer_free(&reader->buffers[i]);
        for (size_t i = 0; i < json->images.count; i++)
            lr_release(reader->images[i]);
    }
    free(reader->buffers);
    free(reader->images);
    free(reader->uv_sets);
    return ok;
}

bool lr_gltf_read(lr_assets *assets, bool animated, lr_doc *doc, bool *version_one, lr_error *error)
{
    lr_buffer file;
    if (!lr_read_file(assets->model_path, &file, error))
        return false;
    lr_gltf_reader reader = {.assets = assets, .doc = doc, .error = error};
    lr_gltf_json *json = parse_file(&file, &reader.binary, version_one, error);
    reader.json = json;
    bool ok = json && read_with_caches(&reader, animated);
    lr_gltf_free(json);
    lr_buffer_free(&file);
    return ok;
}

#else

bool lr_has_gltf(void)
{
    return false;
}

bool lr_gltf_read(lr_assets *assets, bool animated, lr_doc *doc, bool *version_one, lr_error *error)
{
    (void)assets, (void)animated, (void)doc, (void)version_one;
    return lr_fail(error, LR_ERROR_UNAVAILABLE,
                   "glTF needs tinygltf; install libtinygltf-dev and rebuild luaray");
}

#endif
