#include "io/formats/gltf/draco.h"

extern "C" {
#include "base/error.h"
}

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <map>
#include <type_traits>

namespace {

struct owned_mesh : fr_draco_mesh {
    std::vector<uint32_t> index_storage;
    std::vector<fr_draco_attribute> attribute_storage;
    std::vector<std::vector<uint8_t>> element_storage;
};

void copy_attribute(const draco::PointAttribute &from, owned_mesh &to) {
    const std::map<draco::DataType, fr_gltf_component> types = {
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
    to->index_storage.reserve(size_t{3} * from.num_faces());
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

// ---- Asking first ---------------------------------------------------------------------------------------------------

// Draco's tables, and our copies of its results.
constexpr uint64_t FACE_BYTES = 96;
constexpr uint64_t SEAM_BYTES = 40; // more for each face, for each attribute with a connectivity of its own
constexpr uint64_t POINT_BYTES = 8;
constexpr uint64_t COMPONENT_COPIES = 3;
constexpr uint64_t ATTRIBUTE_WORK = 4096;
constexpr uint64_t MOST_COMPONENTS = 1024; // the k-d tree's stacks grow with the square of their number

// A count that is cut short reads as 0, and Draco then finds the damage for itself.
uint64_t read_count(draco::DecoderBuffer &from, bool is_varint) {
    uint32_t count = 0;
    return (is_varint ? draco::DecodeVarint(&count, &from) : from.Decode(&count)) ? count : 0;
}

// By the bitstream's specification. `from` is a copy, so the decoder stays where it is.
template <class Decoder> fr_draco_demand claim_of(draco::DecoderBuffer from, uint16_t version) {
    const bool is_current = version >= DRACO_BITSTREAM_VERSION(2, 2);
    uint64_t faces = 0;
    uint64_t points = 0;
    uint8_t seams = 0;
    if constexpr (std::is_same_v<Decoder, draco::MeshEdgebreakerDecoder>) {
        const bool is_varint = version >= DRACO_BITSTREAM_VERSION(2, 0);
        points = is_current ? 0 : read_count(from, is_varint);
        points += read_count(from, is_varint);
        faces = read_count(from, is_varint);
        (void)from.Decode(&seams);
    } else if constexpr (std::is_same_v<Decoder, draco::MeshSequentialDecoder>) {
        faces = read_count(from, is_current);
        points = read_count(from, is_current);
    } else {
        points = read_count(from, false);
    }
    return {std::is_base_of_v<draco::MeshDecoder, Decoder> ? faces : points, (3 + seams) * sizeof(uint32_t) * faces,
            (FACE_BYTES + SEAM_BYTES * seams) * faces + POINT_BYTES * points};
}

struct gate {
    fr_draco_gate *admit;
    void *user;
    fr_error *error;
    fr_status status;
};

// Draco allocates whatever its data claims, but it decodes in steps that can be overridden.
template <class Decoder> class gated_decoder : public Decoder {
  public:
    explicit gated_decoder(gate &given) : keeper(given) {}

  protected:
    bool DecodeGeometryData() override {
        return ask(claim_of<Decoder>(*this->buffer(), this->bitstream_version())) && Decoder::DecodeGeometryData();
    }

    bool DecodeAllAttributes() override {
        const draco::PointCloud &cloud = *this->point_cloud();
        uint64_t components = 0;
        uint64_t point_bytes = 0;
        for (int32_t i = 0; i < cloud.num_attributes(); i++) {
            const uint64_t width = static_cast<uint8_t>(cloud.attribute(i)->num_components());
            components += width;
            point_bytes += width * std::max(draco::DataTypeLength(cloud.attribute(i)->data_type()), 4);
        }
        if (components > MOST_COMPONENTS) {
            keeper.status =
                FR_FAIL(keeper.error, FR_ERROR_UNSUPPORTED, "its Draco data has over 1024 numbers a vertex");
            return false;
        }
        const uint64_t bytes = point_bytes * cloud.num_points();
        const uint64_t stacks = 256 * components * components;
        return ask({0, bytes + stacks + ATTRIBUTE_WORK * cloud.num_attributes(), COMPONENT_COPIES * bytes + stacks}) &&
               Decoder::DecodeAllAttributes();
    }

  private:
    gate &keeper;

    bool ask(const fr_draco_demand &demand) {
        keeper.status = keeper.admit(keeper.user, &demand, keeper.error);
        return keeper.status == FR_OK;
    }
};

template <class Decoder> draco::Status decode_as(gate &keeper, draco::DecoderBuffer &buffer, draco::Mesh &decoded) {
    return gated_decoder<Decoder>(keeper).Decode(draco::DecoderOptions(), &buffer, &decoded);
}

draco::Status decode(gate &keeper, draco::DecoderBuffer &buffer, draco::Mesh &decoded) {
    draco::DecoderBuffer start = buffer;
    draco::DracoHeader header{};
    DRACO_RETURN_IF_ERROR(draco::PointCloudDecoder::DecodeHeader(&start, &header));
    if (header.encoder_type > draco::TRIANGULAR_MESH || header.encoder_method > 1) {
        return {draco::Status::DRACO_ERROR, "Unsupported encoding method."};
    }
    if (header.encoder_type == draco::POINT_CLOUD) {
        return header.encoder_method == draco::POINT_CLOUD_KD_TREE_ENCODING
                   ? decode_as<draco::PointCloudKdTreeDecoder>(keeper, buffer, decoded)
                   : decode_as<draco::PointCloudSequentialDecoder>(keeper, buffer, decoded);
    }
    return header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
               ? decode_as<draco::MeshEdgebreakerDecoder>(keeper, buffer, decoded)
               : decode_as<draco::MeshSequentialDecoder>(keeper, buffer, decoded);
}

} // namespace

fr_status fr_draco_decode(const uint8_t *bytes, size_t size, fr_draco_gate *admit, void *user, fr_draco_mesh **mesh,
                          fr_error *error) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    gate keeper = {admit, user, error, FR_OK};
    draco::Mesh decoded;
    const draco::Status status = decode(keeper, buffer, decoded);
    if (!status.ok()) {
        return keeper.status != FR_OK ? keeper.status : FR_FAIL(error, FR_ERROR_DAMAGED, "%s", status.error_msg());
    }
    *mesh = copy_geometry(decoded).release();
    return FR_OK;
} catch (const std::bad_alloc &) {
    return FR_OUT_OF_MEMORY(error);
} catch (const std::exception &exception) {
    return FR_FAIL(error, FR_ERROR_DAMAGED, "%s", exception.what());
}

void fr_draco_destroy(fr_draco_mesh *mesh) {
    const std::unique_ptr<owned_mesh> owned(static_cast<owned_mesh *>(mesh));
}
