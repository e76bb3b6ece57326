// Unpacking primitives side by side, before the nodes come to them one by one.
//
// Each job works on a copy of the document, and what it makes counts only when its turn comes. If any fails, or no
// longer fits the budget by then, the rest of its batch is done again in turn. So the meshes, the first error and the
// warnings are those that one thread gives.
#ifndef FRUSTA_IO_FORMATS_GLTF_READ_AHEAD_H
#define FRUSTA_IO_FORMATS_GLTF_READ_AHEAD_H

#include "io/formats/gltf/meshes.h"

// Zeroed, it has not started.
typedef struct fr_gltf_read_ahead {
    size_t next;       // among the document's heavy primitives
    size_t begin, end; // those that have jobs
    struct fr_gltf_job *jobs;
} fr_gltf_read_ahead;

// Adds a primitive's mesh to the scene, as fr_gltf_add_unpacked does. Primitives must come in the order of the nodes.
fr_gltf_geometry fr_gltf_make_geometry(fr_gltf *gltf, fr_gltf_read_ahead *ahead, const json_t *primitive,
                                       const fr_deformer *deformer, const uint32_t faces[3]);

void fr_gltf_read_ahead_release(const fr_context *context, fr_gltf_read_ahead *ahead);

#endif
