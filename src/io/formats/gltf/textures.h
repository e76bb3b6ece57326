// A glTF material's textures.
#ifndef FRUSTA_IO_FORMATS_GLTF_TEXTURES_H
#define FRUSTA_IO_FORMATS_GLTF_TEXTURES_H

#include "io/formats/gltf/document.h"

typedef struct fr_gltf_image {
    bool is_used;
    uint32_t index;              // among the builder's
    const fr_scene_image *added; // stays NULL if it cannot be read
} fr_gltf_image;

// Of a "textureInfo" object, which may be NULL: its index among the images, or FR_NO_INDEX.
uint32_t fr_gltf_image_of(fr_gltf *gltf, const json_t *info);
// Sets the sampler and the transform, and returns the n of its TEXCOORD_n.
uint32_t fr_gltf_read_map(fr_gltf *gltf, const json_t *info, fr_material_map *map);

// Decodes those of the file's images that are used.
bool fr_gltf_add_images(fr_gltf *gltf, fr_gltf_image *images);

#endif
