// From a glTF primitive to one of the scene's meshes.
#ifndef FRUSTA_IO_FORMATS_GLTF_MESHES_H
#define FRUSTA_IO_FORMATS_GLTF_MESHES_H

#include "io/formats/gltf/accessors.h"
#include "io/formats/gltf/draco.h"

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

// A primitive on its way to being a mesh.
typedef struct fr_gltf_unpacked {
    fr_gltf *gltf;
    const json_t *primitive, *attributes;
    const json_t *draco_ids; // of the attributes that are in `draco`
    fr_draco_mesh *draco;
    uint64_t draco_bytes;      // reserved for it
    uint64_t draco_primitives; // that it claimed
    uint32_t vertex_count;
    uint32_t *used; // the selection's places
    fr_accessor_selection selection;
    fr_soup soup;
    uint32_t face_count;
    size_t left_out;
    fr_mesh mesh; // that takes the soup's place; zeroed if there is nothing to draw
} fr_gltf_unpacked;

// What one primitive's accessors made.
typedef struct fr_gltf_geometry {
    const fr_mesh *mesh; // or NULL, if there was nothing to draw
    fr_primitive primitive;
    uint32_t first_face, face_count; // among those of its kind in its glTF mesh
    size_t left_out;
    uint64_t cost; // to the budget
} fr_gltf_geometry;

// Reads the views that unpacking a primitive needs, as a copy of the document cannot.
bool fr_gltf_open_views(fr_gltf *gltf, const json_t *primitive);
// Decodes its arrays, and if it is rigid makes its mesh. The scene is left alone. Release it even after a failure.
void fr_gltf_unpack(fr_gltf *gltf, const json_t *primitive, bool is_rigid, fr_gltf_unpacked *unpacked);
void fr_gltf_unpacked_release(const fr_context *context, fr_gltf_unpacked *unpacked);
// `deformer` is NULL for a rigid mesh. `faces` counts those of each fr_primitive so far in the glTF mesh.
fr_gltf_geometry fr_gltf_add_unpacked(fr_gltf_unpacked *unpacked, const fr_deformer *deformer, const uint32_t faces[3]);

// If it has none, one whose `added` is NULL.
const fr_gltf_material *fr_gltf_material_of(fr_gltf *gltf, const json_t *primitive);

typedef struct fr_gltf_name {
    char text[32];
} fr_gltf_name;

typedef struct fr_gltf_attribute {
    fr_gltf_name name;
    fr_attribute_kind kind;
    uint32_t width;
} fr_gltf_attribute;

#define FR_GLTF_ATTRIBUTES 6

// One of those that a mesh keeps. Its material chooses the two sets of texture coordinates.
fr_gltf_attribute fr_gltf_attribute_at(const fr_gltf_material *material, size_t index);

#endif
