// Writes two triangles as Draco data on standard output, with positions as attribute 0 and byte colours as attribute 1.
// The argument is the method: edgebreaker or sequential, or for their corners alone, tree or points.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <cstdio>
#include <string>

int main(int argc, char **argv) {
    const std::string method = argc > 1 ? argv[1] : "edgebreaker";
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
    const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method == "edgebreaker" || method == "tree");
    if (method == "tree") {
        encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 10);
    }
    const bool encoded = method == "tree" || method == "points" ? encoder.EncodePointCloudToBuffer(*mesh, &packed).ok()
                                                                : encoder.EncodeMeshToBuffer(*mesh, &packed).ok();
    return encoded && std::fwrite(packed.data(), packed.size(), 1, stdout) == 1 ? 0 : 1;
}
