// From a glTF primitive to one of the scene's meshes.
#ifndef FRUSTA_IO_GLTF_MESHES_H
#define FRUSTA_IO_GLTF_MESHES_H

#include "io/gltf/document.h"

// The mesh is morphed by the weights of `node`, and skinned unless `skin` is FR_NO_INDEX. `*added` stays NULL if there
// is nothing to draw. Adds to `left_out` the primitives that have a corner that is not finite.
bool fr_gltf_add_mesh(fr_gltf *gltf, const json_t *primitive, uint32_t node, uint32_t skin, const fr_mesh **added,
                      size_t *left_out);

#endif
