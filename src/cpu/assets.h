// One scene's meshes and images in the form that the rasterizer draws, each made when a frame first needs it. They do
// not change while frames are drawn, so all threads share them.
#ifndef FRUSTA_CPU_ASSETS_H
#define FRUSTA_CPU_ASSETS_H

#include "cpu/shaders.h"
#include "frame/maps.h"

// A mesh as a geometry, with the attributes and the triangle order that one kind of material needs.
typedef struct fr_cpu_geometry {
    fr_geometry *geometry;
    const fr_mesh *source; // the mesh to make it from, while that is still to be done
    fr_mesh_layout layout;
    bool is_ordered;
    bool is_culled; // by this frame or an earlier one, so that the geometry is worth preparing for it
    struct fr_cpu_geometry *next;
} fr_cpu_geometry;

// Each of these starts with the serial of the scene's mesh, image or material that it was made from.

typedef struct fr_cpu_mesh {
    uint64_t serial;
    uint32_t revision;
    fr_cpu_geometry *owned; // a list made from its arrays, which meshes that borrow those share
    fr_cpu_geometry *drawn; // one of those or of its lender's; or NULL
} fr_cpu_mesh;

typedef struct fr_cpu_image {
    uint64_t serial;
    fr_texture *textures[FR_USE_COUNT];
} fr_cpu_image;

typedef struct fr_cpu_material {
    uint64_t serial;
    fr_bound_maps *maps;
} fr_cpu_material;

// Makes one of the assets' lists match the scene's: entries whose serial has gone are forgotten, and new ones are
// zeroed. Serials rise along both lists, and the assets' must have room for all of the scene's.
#define FR_FOLLOW_LIST(assets, scene, list, forget)                                                                    \
    do {                                                                                                               \
        size_t kept = 0;                                                                                               \
        for (size_t i = 0; i < (assets)->list.count; i++) {                                                            \
            if (kept < (scene)->list.count &&                                                                          \
                (scene)->list.items[kept]->life.serial == (assets)->list.items[i].serial) {                            \
                (assets)->list.items[kept++] = (assets)->list.items[i];                                                \
            } else {                                                                                                   \
                forget(assets, &(assets)->list.items[i]);                                                              \
            }                                                                                                          \
        }                                                                                                              \
        for ((assets)->list.count = (scene)->list.count; kept < (scene)->list.count; kept++) {                         \
            (assets)->list.items[kept] = (__typeof__(*(assets)->list.items)){(scene)->list.items[kept]->life.serial};  \
        }                                                                                                              \
    } while (0)

typedef struct fr_cpu_assets {
    fr_context *context;
    uint64_t scene_serial, scene_edition, environment_serial;
    // By their indices in the scene.
    FR_ARRAY(fr_cpu_mesh) meshes;
    FR_ARRAY(fr_cpu_image) images;
    FR_ARRAY(fr_cpu_material) materials;
    fr_texture *sky, *blurred;
    fr_geometry *square; // from -1 to 1 in x and y
} fr_cpu_assets;

// Those that make something return false when there is no memory.

bool fr_cpu_make_meshes(fr_cpu_assets *assets, const fr_frame *frame);
bool fr_cpu_has_meshes(const fr_cpu_assets *assets, const fr_frame *frame);
void fr_cpu_forget_meshes(fr_cpu_assets *assets);

// The textures of its materials and its environment.
bool fr_cpu_make_maps(fr_cpu_assets *assets, const fr_frame *frame);
bool fr_cpu_has_maps(const fr_cpu_assets *assets, const fr_frame *frame);
void fr_cpu_forget_maps(fr_cpu_assets *assets); // keeps the environment's

#endif
