// Draco's decoder, for C. It exists only if FR_HAS_DRACO is defined.
#ifndef FRUSTA_IO_FORMATS_GLTF_DRACO_H
#define FRUSTA_IO_FORMATS_GLTF_DRACO_H

#include "frusta/base.h"
#include "io/formats/gltf/components.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fr_draco_attribute {
    uint32_t id;
    fr_gltf_component type;
    uint32_t width;
    size_t stride;
    const uint8_t *elements; // one a vertex
} fr_draco_attribute;

typedef struct fr_draco_mesh {
    uint32_t vertex_count;
    size_t corner_count; // of triangles; 0 in a point cloud
    const uint32_t *indices;
    size_t attribute_count; // of those whose type glTF has
    const fr_draco_attribute *attributes;
} fr_draco_mesh;

// What the next step of decoding will take, going by the counts that the data claims.
typedef struct fr_draco_demand {
    uint64_t primitives;
    uint64_t unpacked_bytes;
    uint64_t held_bytes; // at most, from the C++ library, until the mesh is destroyed
} fr_draco_demand;

// Asked before the connectivity is decoded, and again before the attributes are. A failure ends the decoding.
typedef fr_status fr_draco_gate(void *user, const fr_draco_demand *demand, fr_error *error);

// Writes only the cause in `error`.
fr_status fr_draco_decode(const uint8_t *bytes, size_t size, fr_draco_gate *admit, void *user, fr_draco_mesh **mesh,
                          fr_error *error);
void fr_draco_destroy(fr_draco_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
