// From a glTF primitive to one of the scene's meshes.
#ifndef FRUSTA_IO_GLTF_MESHES_H
#define FRUSTA_IO_GLTF_MESHES_H

#include "io/gltf/document.h"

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

// The mesh is morphed by the weights of `node`, and skinned unless `skin` is FR_NO_INDEX. `*added` stays NULL if there
// is nothing to draw. Adds to `left_out` the primitives that have a corner that is not finite. `faces` counts those of
// each fr_primitive so far in the glTF mesh, whose numbers run on from one of its "primitives" to the next.
bool fr_gltf_add_mesh(fr_gltf *gltf, const json_t *primitive, uint32_t node, uint32_t skin, uint32_t faces[3],
                      const fr_mesh **added, size_t *left_out);

#endif
