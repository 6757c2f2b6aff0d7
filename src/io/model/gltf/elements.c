#include "io/model/gltf/elements.h"

#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are copied as they are");

size_t lr_gltf_component_size(int component_type)
{
    if (component_type == LR_GLTF_INT8 || component_type == LR_GLTF_UINT8)
        return 1;
    if (component_type == LR_GLTF_INT16 || component_type == LR_GLTF_UINT16)
        return 2;
    return component_type == LR_GLTF_UINT32 || component_type == LR_GLTF_FLOAT ? 4 : 0;
}

bool lr_gltf_is_unsigned(int component_type)
{
    return component_type == LR_GLTF_UINT8 || component_type == LR_GLTF_UINT16 ||
           component_type == LR_GLTF_UINT32;
}

uint32_t lr_gltf_read_integer(const lr_gltf_elements *elements, size_t element, int component)
{
    size_t size = lr_gltf_component_size(elements->component_type);
    const unsigned char *at = elements->bytes + element * elements->stride + size * component;
    if (size < 4)
        return size == 1 ? at[0] : at[0] | (uint32_t)at[1] << 8;
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

float lr_gltf_read_float(const lr_gltf_elements *elements, size_t element, int component)
{
    uint32_t bits = lr_gltf_read_integer(elements, element, component);
    float value = (float)bits, largest = (float)UINT32_MAX;
    switch (elements->component_type) {
    case LR_GLTF_FLOAT:
        memcpy(&value, &bits, sizeof value);
        return value;
    case LR_GLTF_INT8:
        value = (int8_t)bits;
        largest = INT8_MAX;
        break;
    case LR_GLTF_INT16:
        value = (int16_t)bits;
        largest = INT16_MAX;
        break;
    case LR_GLTF_UINT8:
        largest = UINT8_MAX;
        break;
    case LR_GLTF_UINT16:
        largest = UINT16_MAX;
        break;
    default:
        break;
    }
    return elements->normalized ? fmaxf(value / largest, -1) : value;
}

void lr_gltf_read_floats(const lr_gltf_elements *elements, const uint32_t *order, size_t count,
                         int width, float *floats)
{
    for (size_t i = 0; i < count; i++, floats += width) {
        size_t element = order ? order[i] : i;
        if (elements->component_type == LR_GLTF_FLOAT)
            memcpy(floats, elements->bytes + element * elements->stride, width * sizeof *floats);
        else
            for (int component = 0; component < width; component++)
                floats[component] = lr_gltf_read_float(elements, element, component);
    }
}
