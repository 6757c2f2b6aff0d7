/* From an accessor, sparse or not, to elements that are known to lie within their buffer. */
#include "io/model/gltf/reader.h"

#ifdef LR_HAVE_TINYGLTF

#include <string.h>

/* For an accessor with no buffer view, whose count neither data nor another accessor vouches for.
 */
enum { MAX_IMPLIED_COUNT = 1 << 20 };

static size_t element_size(const lr_gltf_elements *elements)
{
    return lr_gltf_component_size(elements->component_type) * (size_t)elements->width;
}

/* Sets the bytes and the stride. */
static bool locate(lr_gltf_reader *reader, int view, size_t offset, lr_gltf_elements *elements)
{
    lr_gltf_bytes bytes;
    if (!lr_gltf_view_bytes(reader, view, &bytes))
        return false;
    size_t size = element_size(elements), stride = reader->json->views.items[view].stride;
    elements->stride = stride ? stride : size;
    if (elements->stride < size || size == 0)
        return lr_gltf_fail(reader, "its elements have %zu bytes, but byteStride is %zu", size,
                            stride);
    size_t room = offset <= bytes.size ? bytes.size - offset : 0;
    size_t fitting = room < size ? 0 : (room - size) / elements->stride + 1;
    if (elements->count > fitting)
        return lr_gltf_fail(reader, "its count is %zu, but bufferViews[%d] has room for only %zu",
                            elements->count, view, fitting);
    elements->bytes = bytes.bytes + (bytes.size - room);
    return true;
}

static bool make_dense(lr_gltf_reader *reader, const lr_gltf_accessor *accessor,
                       const lr_gltf_elements *base, lr_buffer *dense)
{
    lr_gltf_elements values = *base,
                     indices = {.component_type = accessor->sparse.index_type, .width = 1};
    indices.count = values.count = (size_t)accessor->sparse.count;
    if (!lr_gltf_is_unsigned(indices.component_type))
        return lr_gltf_fail(reader, "its indices must be unsigned integers");
    if (!locate(reader, accessor->sparse.index_view, (size_t)accessor->sparse.index_offset,
                &indices) ||
        !locate(reader, accessor->sparse.value_view, (size_t)accessor->sparse.value_offset,
                &values))
        return false;
    size_t size = element_size(base);
    dense->bytes = lr_alloc(base->count, size, reader->error);
    if (!dense->bytes)
        return false;
    for (size_t i = 0; base->stride && i < base->count; i++)
        memcpy(dense->bytes + i * size, base->bytes + i * base->stride, size);
    for (size_t i = 0; i < indices.count; i++) {
        uint32_t index = lr_gltf_read_integer(&indices, i, 0);
        if (index >= base->count)
            return lr_gltf_fail(reader, "index %u is out of range; there are %zu elements", index,
                                base->count);
        memcpy(dense->bytes + index * size, values.bytes + i * values.stride, size);
    }
    return true;
}

bool lr_gltf_check_elements(lr_gltf_reader *reader, const lr_gltf_elements *elements, size_t count,
                            int width)
{
    if (lr_gltf_component_size(elements->component_type) == 0)
        return lr_gltf_fail(reader, "componentType %d is unknown", elements->component_type);
    if (elements->width < width)
        return lr_gltf_fail(reader, "its elements must have %d components, got %d", width,
                            elements->width);
    return count == LR_GLTF_ANY_COUNT || elements->count == count ||
           lr_gltf_fail(reader, "its count must be %zu, got %zu", count, elements->count);
}

static bool resolve(lr_gltf_reader *reader, int index, size_t count, int width,
                    lr_gltf_elements *elements)
{
    static const unsigned char zeros[16 * sizeof(float)];
    const lr_gltf_accessor *accessor = &reader->json->accessors.items[index];
    *elements = (lr_gltf_elements){
        zeros, accessor->count, 0, accessor->component_type, accessor->width, accessor->normalized};
    if (!lr_gltf_check_elements(reader, elements, count, width) ||
        (accessor->view != -1 && !locate(reader, accessor->view, accessor->offset, elements)))
        return false;
    if (accessor->view == -1 && count == LR_GLTF_ANY_COUNT && accessor->count > MAX_IMPLIED_COUNT)
        return lr_gltf_fail(reader, "its count is %zu, but it has no bufferView", accessor->count);
    if (accessor->sparse.count == 0)
        return true;
    lr_buffer *dense = &reader->accessors[index];
    if (!dense->bytes && !make_dense(reader, accessor, elements, dense))
        return lr_fail_within(reader->error, "sparse: ");
    elements->bytes = dense->bytes;
    elements->stride = element_size(elements);
    return true;
}

bool lr_gltf_elements_of(lr_gltf_reader *reader, int accessor, size_t count, int width,
                         lr_gltf_elements *elements)
{
    return lr_gltf_check_index(reader, "accessor", accessor, reader->json->accessors.count) &&
           (resolve(reader, accessor, count, width, elements) ||
            lr_gltf_fail_in(reader, "accessors", accessor));
}

#endif
