#include "io/gltf/draco.h"

#include <draco/compression/decode.h>

#include <cstdio>
#include <map>

namespace {

struct owned_mesh : fr_draco_mesh {
    std::vector<uint32_t> index_storage;
    std::vector<fr_draco_attribute> attribute_storage;
    std::vector<std::vector<uint8_t>> element_storage;
};

void copy_attribute(const draco::PointAttribute &from, owned_mesh &to) {
    const std::map<draco::DataType, fr_component_type> types = {
        {draco::DT_INT8, FR_INT8},     {draco::DT_UINT8, FR_UINT8},   {draco::DT_INT16, FR_INT16},
        {draco::DT_UINT16, FR_UINT16}, {draco::DT_UINT32, FR_UINT32}, {draco::DT_FLOAT32, FR_FLOAT32}};
    const auto type = types.find(from.data_type());
    if (type == types.end()) {
        return;
    }
    const auto stride = static_cast<size_t>(from.byte_stride());
    std::vector<uint8_t> &elements = to.element_storage.emplace_back(stride * to.vertex_count);
    for (uint32_t i = 0; i < to.vertex_count; i++) {
        const draco::AttributeValueIndex value = from.mapped_index(draco::PointIndex(i));
        if (value.value() < from.size()) {
            from.GetValue(value, &elements[i * stride]);
        }
    }
    to.attribute_storage.push_back(
        {from.unique_id(), type->second, static_cast<uint32_t>(from.num_components()), stride, elements.data()});
}

std::unique_ptr<owned_mesh> copy_geometry(const draco::Mesh &from) {
    auto to = std::make_unique<owned_mesh>();
    to->vertex_count = from.num_points();
    for (draco::FaceIndex face(0); face < from.num_faces(); ++face) {
        for (const draco::PointIndex &corner : from.face(face)) {
            to->index_storage.push_back(corner.value());
        }
    }
    for (int32_t i = 0; i < from.num_attributes(); i++) {
        copy_attribute(*from.attribute(i), *to);
    }
    to->corner_count = to->index_storage.size();
    to->indices = to->index_storage.data();
    to->attribute_count = to->attribute_storage.size();
    to->attributes = to->attribute_storage.data();
    return to;
}

fr_status fail(fr_error *error, fr_status status, const char *cause) {
    (void)std::snprintf(error->message, sizeof error->message, "%s", cause);
    return error->status = status;
}

} // namespace

fr_status fr_draco_decode(const uint8_t *bytes, size_t size, fr_draco_mesh **mesh, fr_error *error) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    const auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    draco::Decoder decoder;
    draco::Mesh decoded;
    const draco::Status status =
        type.ok() && type.value() == draco::POINT_CLOUD
            ? decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::PointCloud *>(&decoded))
            : decoder.DecodeBufferToGeometry(&buffer, &decoded);
    if (!status.ok()) {
        return fail(error, FR_ERROR_DAMAGED, status.error_msg());
    }
    *mesh = copy_geometry(decoded).release();
    return FR_OK;
} catch (const std::exception &exception) {
    return fail(error, FR_ERROR_DAMAGED, exception.what());
}

void fr_draco_destroy(fr_draco_mesh *mesh) {
    const std::unique_ptr<owned_mesh> owned(static_cast<owned_mesh *>(mesh));
}
