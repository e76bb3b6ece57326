// Reading glTF 2.0.
#ifndef FRUSTA_IO_GLTF_GLTF_H
#define FRUSTA_IO_GLTF_GLTF_H

#include "frusta/scene.h"
#include "io/model/budget.h"
#include "io/model/references.h"

// A .gltf or .glb file. On failure the scene may hold part of it.
fr_status fr_read_gltf(fr_scene *scene, fr_references *references, fr_budget *budget, const fr_input_file *file,
                       fr_error *error);

#endif
