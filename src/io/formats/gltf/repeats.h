// Programs repeat a mesh to give it other materials. Its arrays are made once, and lent to the repeats.
#ifndef FRUSTA_IO_FORMATS_GLTF_REPEATS_H
#define FRUSTA_IO_FORMATS_GLTF_REPEATS_H

#include "io/formats/gltf/read_ahead.h"

// Zeroed, it is empty.
typedef struct fr_gltf_geometries {
    fr_names sources;
    FR_ARRAY(fr_gltf_geometry) made; // for each source
    fr_gltf_read_ahead ahead;
} fr_gltf_geometries;

void fr_gltf_geometries_release(const fr_context *context, fr_gltf_geometries *geometries);

// The mesh is morphed by the weights of the node that it is `at`, and skinned if that has a skin. `*added` stays NULL
// if there is nothing to draw. `faces` counts those of each fr_primitive so far in the glTF mesh, whose numbers run on
// from one of its "primitives" to the next.
bool fr_gltf_add_mesh(fr_gltf *gltf, fr_gltf_geometries *geometries, const json_t *primitive, const fr_attachment *at,
                      uint32_t faces[3], const fr_mesh **added);

#endif
