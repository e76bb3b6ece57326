// Writes two triangles as Draco data on standard output, with positions as attribute 0 and byte colours as attribute 1.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <cstdio>

int main() {
    const float corners[4][3] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 1}, {-1, 1, 0}};
    const uint8_t colors[4][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {51, 51, 51, 255}};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(2);
    const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
    for (uint32_t i = 0; i < 2; i++) {
        builder.SetAttributeValuesForFace(position, draco::FaceIndex(i), corners[0], corners[i + 1], corners[i + 2]);
        builder.SetAttributeValuesForFace(color, draco::FaceIndex(i), colors[0], colors[i + 1], colors[i + 2]);
    }
    draco::EncoderBuffer packed;
    const bool encoded = draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok();
    return encoded && std::fwrite(packed.data(), packed.size(), 1, stdout) == 1 ? 0 : 1;
}
