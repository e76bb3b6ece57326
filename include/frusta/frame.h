// What one picture should show, and how it should look, on whichever device draws it.
#ifndef FRUSTA_FRAME_H
#define FRUSTA_FRAME_H

#include "frusta/base.h"
#include "frusta/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum fr_shading {
    FR_SHADING_DEFAULT = 0, // basic
    FR_SHADING_UNLIT,       // base colour = material x map x vertex colour
    FR_SHADING_BASIC,       // base x (0.15 + 0.85 N.L) + 0.2 (N.H)^32, lit from the camera
} fr_shading;

typedef enum fr_culling {
    FR_CULLING_AUTO = 0, // as the material says; so far every material has two sides
    FR_CULLING_NONE,     // both sides are drawn, and the front wins where two faces coincide
    FR_CULLING_BACK,
} fr_culling;

// An sRGB colour for a descriptor, from 0xRRGGBB. Its top byte tells black from "the default".
#define FR_RGB(hex) (0xff000000U | (uint32_t)(hex))

typedef struct fr_render_stats {
    double prepare_seconds;   // planning the frame and, the first time, preparing meshes and textures
    double geometry_seconds;  // transforming, culling and binning
    double tile_seconds;      // covering, shading and storing
    uint64_t triangles;       // in the scene
    uint64_t triangles_drawn; // left after culling; a line or a point counts as two
    bool hit;                 // whether any sample shows the scene; when none does, a warning gives the likely cause
    uint64_t reserved[16];
} fr_render_stats;

typedef struct fr_render_desc {
    fr_camera camera;

    // At least one, and of one size. Only those given are computed.
    const fr_image *color; // FR_FORMAT_RGBA8_SRGB, with straight alpha
    const fr_image *depth; // FR_FORMAT_R32F: distance along the camera's axis at each pixel's centre, or 0 for a miss
    const fr_image *ids;   // FR_FORMAT_R32U: 1 + the index of the object seen there, or 0

    fr_shading shading;
    fr_culling culling;
    uint32_t samples;            // a pixel, for `color`: 1 or 4; default 4
    uint32_t default_color;      // FR_RGB, of meshes with neither a material nor vertex colours; default 0xbcbcbc
    uint32_t background;         // FR_RGB; default 0x30343c
    bool transparent_background; // instead of `background`
    bool wireframe;              // draws triangles as their edges, one pixel wide
    float point_size;            // pixels, up to FR_MAX_POINT_SIZE; default 2

    fr_render_stats *stats; // filled in, if given
    uint64_t reserved[32];
} fr_render_desc;

#ifdef __cplusplus
}
#endif

#endif
