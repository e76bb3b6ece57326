// One scene's meshes and images in the form that the rasterizer draws, each made when a frame first needs it.
#ifndef FRUSTA_CPU_ASSETS_H
#define FRUSTA_CPU_ASSETS_H

#include "frame/frame.h"
#include "frusta/raster.h"

typedef struct fr_cpu_assets {
    fr_context *context;
    uint64_t scene_serial;
    FR_ARRAY(fr_geometry *) geometries; // by mesh index
    FR_ARRAY(fr_texture *) textures;    // by image index
} fr_cpu_assets;

fr_status fr_cpu_assets_prepare(fr_cpu_assets *assets, const fr_frame *frame, fr_error *error);
void fr_cpu_assets_clear(fr_cpu_assets *assets);

// The image that colours a mesh, or NULL.
static inline const fr_scene_image *fr_color_map_of(const fr_mesh *mesh) {
    return mesh->material && mesh->uvs ? mesh->material->color_map.image : NULL;
}

#endif
