// Reading glTF 2.0.
#ifndef FRUSTA_IO_FORMATS_GLTF_GLTF_H
#define FRUSTA_IO_FORMATS_GLTF_GLTF_H

#include "frusta/scene.h"
#include "io/builder/budget.h"
#include "io/source/source.h"

// A .gltf or .glb file. On failure the scene may hold part of it.
fr_status fr_read_gltf(fr_scene *scene, fr_references *references, fr_budget *budget, const fr_input_file *file,
                       fr_error *error);
// Reads only as far as it must to mention every file that it names.
fr_status fr_list_gltf_mentions(fr_references *references, const fr_input_file *file, fr_error *error);

#endif
