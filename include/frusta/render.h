// From a scene and a camera to a picture and its depth.
#ifndef FRUSTA_RENDER_H
#define FRUSTA_RENDER_H

#include "frusta/base.h"
#include "frusta/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

// Keeps its working memory, and the last scene's meshes and textures in the form that it draws from, so that only the
// first frame pays for them. One thread at a time may use it.
typedef struct fr_renderer fr_renderer;

typedef struct fr_renderer_desc {
    uint64_t reserved[16];
} fr_renderer_desc;

// `desc` may be NULL.
FR_API fr_status fr_renderer_create(fr_context *context, const fr_renderer_desc *desc, fr_renderer **renderer,
                                    fr_error *error);
FR_API void fr_renderer_destroy(fr_renderer *renderer);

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
    uint64_t triangles_drawn; // left after culling
    bool hit;                 // whether any sample shows the scene; when none does, a warning gives the likely cause
    uint64_t reserved[16];
} fr_render_stats;

typedef struct fr_render_desc {
    fr_camera camera;

    // At least one, and of one size. Only those given are computed.
    const fr_image *color; // FR_FORMAT_RGBA8_SRGB, with straight alpha
    const fr_image *depth; // FR_FORMAT_R32F: distance along the camera's axis at each pixel's centre, or 0 for a miss

    fr_shading shading;
    fr_culling culling;
    uint32_t samples;            // a pixel, for `color`: 1 or 4; default 4
    uint32_t default_color;      // FR_RGB, of meshes with neither a material nor vertex colours; default 0xbcbcbc
    uint32_t background;         // FR_RGB; default 0x30343c
    bool transparent_background; // instead of `background`

    fr_render_stats *stats; // filled in, if given
    uint64_t reserved[32];
} fr_render_desc;

// Draws the scene's triangles. The scene and the renderer must share a context.
FR_API fr_status fr_render(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *desc, fr_error *error);

#ifdef __cplusplus
}
#endif

#endif
