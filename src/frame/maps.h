// Which of a material's maps a pass reads, and how.
#ifndef FRUSTA_FRAME_MAPS_H
#define FRUSTA_FRAME_MAPS_H

#include "frame/frame.h"

// Sets of maps have a bit for each fr_map_kind.
#define FR_BASE_MAPS (1U << FR_MAP_COLOR | 1U << FR_MAP_OPACITY)
#define FR_NORMAL_MAPS (1U << FR_MAP_NORMAL | 1U << FR_MAP_CLEARCOAT_NORMAL)
#define FR_ALL_MAPS ((1U << FR_MAP_KINDS) - 1)

// Those among `wanted` that the mesh has, and has what it takes to apply.
uint32_t fr_usable_maps(const fr_mesh *mesh, uint32_t wanted);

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

#endif
