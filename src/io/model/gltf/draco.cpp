#ifdef LR_HAVE_DRACO

extern "C" {
#include "io/model/gltf/draco.h"
#include "base/error.h"
}

#include <draco/compression/decode.h>

/* Everything is unpacked at once, so that only decoding can throw. */
struct lr_draco {
    struct attribute {
        uint32_t id;
        lr_gltf_elements layout;
        std::vector<unsigned char> bytes;
    };
    std::vector<uint32_t> indices;
    std::vector<attribute> attributes;
};

namespace
{

int component_type_of(draco::DataType type)
{
    switch (type) {
    case draco::DT_INT8:
        return LR_GLTF_INT8;
    case draco::DT_UINT8:
        return LR_GLTF_UINT8;
    case draco::DT_INT16:
        return LR_GLTF_INT16;
    case draco::DT_UINT16:
        return LR_GLTF_UINT16;
    case draco::DT_UINT32:
        return LR_GLTF_UINT32;
    case draco::DT_FLOAT32:
        return LR_GLTF_FLOAT;
    default:
        return 0;
    }
}

void unpack_attribute(const draco::PointAttribute &source, uint32_t points, lr_draco &result)
{
    int type = component_type_of(source.data_type()), width = source.num_components();
    size_t stride = lr_gltf_component_size(type) * width;
    if (stride == 0)
        return;
    std::vector<unsigned char> bytes(stride * points);
    for (uint32_t i = 0; i < points; i++) {
        draco::AttributeValueIndex value = source.mapped_index(draco::PointIndex(i));
        if (value.value() >= source.size())
            throw std::runtime_error("a point has no value");
        std::memcpy(&bytes[stride * i], source.GetAddress(value), stride);
    }
    result.attributes.push_back(
        {source.unique_id(), {nullptr, points, stride, type, width, false}, std::move(bytes)});
}

void unpack(const unsigned char *bytes, size_t size, lr_draco &result)
{
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok())
        throw std::runtime_error(decoded.status().error_msg_string());
    const draco::PointCloud &points = *decoded.value();
    for (int i = 0; i < points.num_attributes(); i++)
        unpack_attribute(*points.attribute(i), points.num_points(), result);
    if (type.value() != draco::TRIANGULAR_MESH)
        return;
    const auto &mesh = static_cast<const draco::Mesh &>(points);
    for (uint32_t i = 0; i < mesh.num_faces(); i++)
        for (draco::PointIndex corner : mesh.face(draco::FaceIndex(i)))
            result.indices.push_back(corner.value());
}

} // namespace

lr_draco *lr_draco_decode(const unsigned char *bytes, size_t size, lr_error *error)
{
    try {
        auto result = std::make_unique<lr_draco>();
        unpack(bytes, size, *result);
        return result.release();
    } catch (const std::bad_alloc &) {
        lr_fail_memory(error);
    } catch (const std::exception &problem) {
        lr_set_error(error, LR_ERROR_FORMAT, "its Draco data is damaged: %s", problem.what());
    }
    return nullptr;
}

void lr_draco_free(lr_draco *draco)
{
    delete draco;
}

lr_gltf_elements lr_draco_indices(const lr_draco *draco)
{
    const auto *bytes = reinterpret_cast<const unsigned char *>(draco->indices.data());
    return {bytes, draco->indices.size(), sizeof(uint32_t), LR_GLTF_UINT32, 1, false};
}

bool lr_draco_attribute(const lr_draco *draco, int id, lr_gltf_elements *elements, lr_error *error)
{
    for (const lr_draco::attribute &attribute : draco->attributes)
        if (attribute.id == static_cast<uint32_t>(id)) {
            *elements = attribute.layout;
            elements->bytes = attribute.bytes.data();
            return true;
        }
    return lr_fail(error, LR_ERROR_FORMAT, "its Draco data has no attribute %d", id);
}

#endif
