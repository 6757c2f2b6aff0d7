/* URIs, buffers and buffer views, with EXT_meshopt_compression. */
#include "io/model/gltf/reader.h"

#ifdef LR_HAVE_TINYGLTF

#include "io/file.h"
#include "io/model/locate.h"

#include <string.h>

#ifdef LR_HAVE_MESHOPT
#include <meshoptimizer.h>
#endif

/* ---- URIs ---- */

static bool decode_base64(const char *text, lr_buffer *contents, lr_error *error)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned char values[256] = {0}; /* plus 1 */
    for (int i = 0; digits[i]; i++)
        values[(unsigned char)digits[i]] = (unsigned char)(i + 1);
    *contents = (lr_buffer){lr_alloc_raw(strlen(text) / 4 + 1, 3, error), 0};
    if (!contents->bytes)
        return false;
    for (uint32_t bits = 0, count = 0; *text; text++) {
        uint32_t value = values[(unsigned char)*text];
        if (value == 0 && strchr("= \r\n", *text))
            continue;
        if (value == 0) {
            lr_buffer_free(contents);
            return lr_fail(error, LR_ERROR_FORMAT, "its data URI is not valid base64");
        }
        bits = (bits << 6 | (value - 1)) & 0xffff;
        count += 6;
        if (count >= 8) {
            count -= 8;
            contents->bytes[contents->size++] = (unsigned char)(bits >> count);
        }
    }
    return true;
}

static void decode_percents(const char *uri, char *name, size_t room)
{
    for (; *uri && room > 1; uri++, name++, room--) {
        *name = *uri;
        if (*uri == '%' && strspn(uri + 1, "0123456789abcdefABCDEF") >= 2) {
            *name = (char)strtoul((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        }
    }
    *name = '\0';
}

bool lr_gltf_load_uri(const char *model_path, const char *uri, const char *noun,
                      lr_buffer *contents, lr_error *error)
{
    if (strncmp(uri, "data:", 5) == 0) {
        const char *marker = strstr(uri, ";base64,");
        return marker ? decode_base64(marker + strlen(";base64,"), contents, error)
                      : lr_fail(error, LR_ERROR_FORMAT, "its data URI must be in base64");
    }
    lr_path name, path;
    decode_percents(uri, name.text, sizeof name.text);
    /* Some exporters do not escape a name that has a percent sign in it. */
    if (!lr_locate(model_path, name.text, &path) && !lr_locate(model_path, uri, &path))
        return lr_fail(error, LR_ERROR_FILE, "cannot find the %s '%.500s'", noun, name.text);
    return lr_read_file(path.text, contents, error);
}

/* ---- Buffers ---- */

static bool load_buffer(lr_gltf_reader *reader, int index, lr_gltf_bytes *bytes)
{
    const lr_gltf_buffer *buffer = &reader->json->buffers.items[index];
    lr_buffer *loaded = &reader->buffers[index];
    if (!*buffer->uri && (index != 0 || !reader->binary.bytes))
        return lr_gltf_fail(reader, "it has no uri, and is not the binary part of a GLB");
    if (*buffer->uri && !loaded->bytes &&
        !lr_gltf_load_uri(reader->assets->model_path, buffer->uri, "buffer", loaded, reader->error))
        return false;
    *bytes = *buffer->uri ? (lr_gltf_bytes){loaded->bytes, loaded->size} : reader->binary;
    return buffer->length <= (double)bytes->size ||
           lr_gltf_fail(reader, "it is cut short: byteLength is %.0f, but there are %zu bytes",
                        buffer->length, bytes->size);
}

static bool slice_buffer(lr_gltf_reader *reader, int index, size_t offset, size_t length,
                         lr_gltf_bytes *slice)
{
    lr_gltf_bytes whole;
    if (!lr_gltf_check_index(reader, "buffer", index, reader->json->buffers.count))
        return false;
    if (!load_buffer(reader, index, &whole))
        return lr_gltf_fail_in(reader, "buffers", index);
    if (offset > whole.size || length > whole.size - offset)
        return lr_gltf_fail(reader, "%zu bytes at offset %zu run past the end of its buffer of %zu",
                            length, offset, whole.size);
    *slice = (lr_gltf_bytes){whole.bytes + offset, length};
    return true;
}

/* ---- Buffer views ---- */

#ifdef LR_HAVE_MESHOPT

/* The codecs reach 64 to 1 at best. */
enum { MAX_MESHOPT_RATIO = 128, MAX_MESHOPT_STRIDE = 256 };

static size_t size_in(const lr_gltf_value *object, const char *key)
{
    return (size_t)lr_clamp(lr_gltf_number(object, key, 0), 0, 1e15);
}

static bool undo_filter(const char *filter, void *bytes, size_t count, size_t stride)
{
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(bytes, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(bytes, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0)
        meshopt_decodeFilterExp(bytes, count, stride);
    else
        return !*filter || strcmp(filter, "NONE") == 0;
    return true;
}

/* The library asserts on a stride or count that does not suit the mode. */
static bool decode_meshopt(const lr_gltf_value *packing, lr_gltf_bytes packed, void *bytes,
                           size_t count, size_t stride)
{
    const char *mode = lr_gltf_text(packing, "mode");
    if (strcmp(mode, "ATTRIBUTES") == 0)
        return stride % 4 == 0 &&
               meshopt_decodeVertexBuffer(bytes, count, stride, packed.bytes, packed.size) == 0 &&
               undo_filter(lr_gltf_text(packing, "filter"), bytes, count, stride);
    if (stride != 2 && stride != 4)
        return false;
    if (strcmp(mode, "TRIANGLES") == 0)
        return count % 3 == 0 &&
               meshopt_decodeIndexBuffer(bytes, count, stride, packed.bytes, packed.size) == 0;
    return strcmp(mode, "INDICES") == 0 &&
           meshopt_decodeIndexSequence(bytes, count, stride, packed.bytes, packed.size) == 0;
}

static bool unpack_view(lr_gltf_reader *reader, const lr_gltf_value *packing, lr_buffer *view)
{
    size_t count = size_in(packing, "count"), stride = size_in(packing, "byteStride");
    lr_gltf_bytes packed;
    if (!slice_buffer(reader, lr_gltf_integer(packing, "buffer", -1),
                      size_in(packing, "byteOffset"), size_in(packing, "byteLength"), &packed))
        return false;
    if (stride == 0 || stride > MAX_MESHOPT_STRIDE ||
        count * stride > MAX_MESHOPT_RATIO * packed.size)
        return lr_gltf_fail(reader, "%zu bytes of meshopt data cannot hold %zu items of %zu bytes",
                            packed.size, count, stride);
    *view = (lr_buffer){lr_alloc_raw(count, stride, reader->error), count * stride};
    return view->bytes && (decode_meshopt(packing, packed, view->bytes, count, stride) ||
                           lr_gltf_fail(reader, "its meshopt data is damaged"));
}

#endif

static bool load_view(lr_gltf_reader *reader, int index, lr_gltf_bytes *bytes)
{
    const lr_gltf_view *view = &reader->json->views.items[index];
#ifdef LR_HAVE_MESHOPT
    const lr_gltf_value *packing = lr_gltf_member(view->extensions, "EXT_meshopt_compression");
    if (packing) {
        lr_buffer *unpacked = &reader->views[index];
        if (!unpacked->bytes && !unpack_view(reader, packing, unpacked))
            return false;
        *bytes = (lr_gltf_bytes){unpacked->bytes, unpacked->size};
        return true;
    }
#endif
    return slice_buffer(reader, view->buffer, view->offset, view->length, bytes);
}

bool lr_gltf_view_bytes(lr_gltf_reader *reader, int view, lr_gltf_bytes *bytes)
{
    return lr_gltf_check_index(reader, "bufferView", view, reader->json->views.count) &&
           (load_view(reader, view, bytes) || lr_gltf_fail_in(reader, "bufferViews", view));
}

#endif
