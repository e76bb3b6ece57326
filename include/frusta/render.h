// From a scene and a camera to a picture and its depth.
#ifndef FRUSTA_RENDER_H
#define FRUSTA_RENDER_H

#include "frusta/base.h"
#include "frusta/frame.h"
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

// Lines and points with no normals are not lit. The scene and the renderer must share a context.
FR_API fr_status fr_render(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *desc, fr_error *error);

#ifdef __cplusplus
}
#endif

#endif
