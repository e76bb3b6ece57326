// From a glTF primitive to one of the scene's meshes.
#ifndef FRUSTA_IO_FORMATS_GLTF_MESHES_H
#define FRUSTA_IO_FORMATS_GLTF_MESHES_H

#include "io/formats/gltf/document.h"

enum {
    FR_GLTF_POINTS,
    FR_GLTF_LINES,
    FR_GLTF_LINE_LOOP,
    FR_GLTF_LINE_STRIP,
    FR_GLTF_TRIANGLES,
    FR_GLTF_TRIANGLE_STRIP,
    FR_GLTF_TRIANGLE_FAN
};

// What things cost the budget besides their arrays. A vertex is split, given a normal and copied for deforming.
#define FR_GLTF_VERTEX_BYTES 32
#define FR_GLTF_FLAT_BYTES 48 // a triangle whose normal must be computed
#define FR_GLTF_PRIMITIVE_BYTES 4096
#define FR_GLTF_INSTANCE_BYTES (sizeof(fr_object) + sizeof(fr_attachment) + sizeof(fr_dmat4) + 4 * FR_ALIGNMENT)

// What one primitive's accessors made.
typedef struct fr_gltf_geometry {
    const fr_mesh *mesh; // or NULL, if there was nothing to draw
    fr_primitive primitive;
    uint32_t first_face, face_count; // among those of its kind in its glTF mesh
    size_t left_out;
    uint64_t cost; // to the budget
} fr_gltf_geometry;

// `deformer` is NULL for a rigid mesh. `faces` counts those of each fr_primitive so far in the glTF mesh.
fr_gltf_geometry fr_gltf_make_geometry(fr_gltf *gltf, const json_t *primitive, const fr_deformer *deformer,
                                       const uint32_t faces[3]);

// NULL if it has none.
const fr_gltf_material *fr_gltf_material_of(fr_gltf *gltf, const json_t *primitive);

typedef struct fr_gltf_name {
    char text[32];
} fr_gltf_name;

// The attribute that is a mesh's first or second set of coordinates. `material` may be NULL.
fr_gltf_name fr_gltf_uv_set_name(const fr_gltf_material *material, uint32_t slot);

#endif
