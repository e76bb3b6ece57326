// One scene's meshes and images in the form that the rasterizer draws, each made when a frame first needs it.
#ifndef FRUSTA_CPU_ASSETS_H
#define FRUSTA_CPU_ASSETS_H

#include "cpu/shaders.h"
#include "frame/maps.h"

typedef struct fr_cpu_mesh {
    fr_geometry *geometry;
    uint32_t revision; // of the mesh that it was made from
    bool is_culled;    // by this frame or an earlier one, so that the geometry is worth preparing for it
    bool is_wanted;    // by this frame or an earlier one
    bool is_borrowed;  // from the mesh's lender, which owns the geometry
} fr_cpu_mesh;

typedef struct fr_cpu_image {
    fr_texture *textures[FR_USE_COUNT];
} fr_cpu_image;

typedef struct fr_cpu_assets {
    fr_context *context;
    uint64_t scene_serial, environment_serial;
    // By their indices in the scene.
    FR_ARRAY(fr_cpu_mesh) meshes;
    FR_ARRAY(fr_cpu_image) images;
    FR_ARRAY(fr_bound_maps *) materials;
    FR_ARRAY(fr_geometry *) sorted; // by batch, for this frame alone
    fr_texture *sky, *blurred;
    fr_texture *shadow_maps[FR_MAX_SHADOWS];
    fr_geometry *square; // from -1 to 1 in x and y
} fr_cpu_assets;

// These return false when there is no memory.

// Makes the frame's geometries, and forgets any other scene.
bool fr_cpu_prepare_meshes(fr_cpu_assets *assets, const fr_frame *frame);
// Makes the textures that a surface reads, and points it to them.
bool fr_cpu_bind_maps(fr_cpu_assets *assets, fr_surface *surface);
// Makes the environment's textures and the shadow maps, and points the stage to them.
bool fr_cpu_bind_lighting(fr_cpu_assets *assets, fr_stage *stage);

void fr_cpu_forget_maps(fr_cpu_assets *assets);
void fr_cpu_assets_release(fr_cpu_assets *assets);

#endif
