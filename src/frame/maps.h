// Which of a material's maps a pass reads, and how.
#ifndef FRUSTA_FRAME_MAPS_H
#define FRUSTA_FRAME_MAPS_H

#include "frame/frame.h"

// Sets of maps have a bit for each fr_map_kind.
#define FR_BASE_MAPS (1U << FR_MAP_COLOR | 1U << FR_MAP_OPACITY)
#define FR_NORMAL_MAPS (1U << FR_MAP_NORMAL | 1U << FR_MAP_CLEARCOAT_NORMAL)
#define FR_ALL_MAPS ((1U << FR_MAP_KINDS) - 1)

// The maps among `wanted` that the mesh's material has, and for which the mesh has the coordinates and tangents.
uint32_t fr_usable_maps(const fr_mesh *mesh, uint32_t wanted);

// Whether the mesh's material is anisotropic, and the mesh has the tangents for that.
static inline bool fr_is_anisotropic(const fr_mesh *mesh) {
    return mesh->material && mesh->material->desc.anisotropy > 0 && mesh->tangents && mesh->primitive == FR_TRIANGLES;
}

// Whether physical shading with these maps reads the mesh's tangents.
static inline bool fr_reads_tangents(const fr_mesh *mesh, uint32_t maps) {
    return maps & FR_NORMAL_MAPS || fr_is_anisotropic(mesh);
}

// One image may be read in several ways.
typedef enum fr_texture_use {
    FR_USE_COLOR,
    FR_USE_PREMULTIPLIED,
    FR_USE_DATA,
    FR_USE_COUNT,
} fr_texture_use;

fr_texture_use fr_use_of_map(const fr_material_desc *material, fr_map_kind kind);
fr_image fr_pixels_for_use(const fr_scene_image *image, fr_texture_use use);

typedef struct fr_uv_transform {
    float rows[2][3]; // u and v, each from u, v and 1
} fr_uv_transform;

fr_uv_transform fr_uv_transform_of(const fr_material_map *map);
// The cosine and the sine of the angle by which the directions in an anisotropy map are turned.
fr_vec2 fr_anisotropy_turn(const fr_material_desc *material);

#endif
