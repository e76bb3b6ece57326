// The animations and cameras that came with a scene's files. Each kind is numbered file after file, in the file's
// order.
#ifndef FRUSTA_PUBLIC_SCENE_ANIMATION_H
#define FRUSTA_PUBLIC_SCENE_ANIMATION_H

#include "frusta/scene/camera.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fr_animation_info {
    const char *name; // "" if it has none, and NULL past the last animation
    double duration;  // seconds from 0 to its last key
} fr_animation_info;

FR_API uint32_t fr_scene_animation_count(const fr_scene *scene);
FR_API fr_animation_info fr_scene_animation(const fr_scene *scene, uint32_t index);

// In place of an animation: the scene as it was loaded.
#define FR_REST_POSE UINT32_MAX

// Moves, shows and hides objects, vertices, lights and cameras as an animation has them, and puts all else back to
// rest. The first and last keys hold outside the clip. It allocates nothing, and must not run while the scene is being
// drawn.
FR_API fr_status fr_scene_pose(fr_scene *scene, uint32_t animation, double seconds, fr_error *error);

// As fr_camera_framing, with the scene in view at each of `count` times of an animation. The pose ends as it began.
FR_API fr_status fr_camera_framing_animation(fr_scene *scene, const fr_framing_desc *desc, uint32_t animation,
                                             const double *seconds, size_t count, fr_camera *camera, fr_error *error);

typedef struct fr_camera_info {
    const char *name;      // "" if it has none, and NULL past the last camera
    const char *node_name; // of the node that carries it
    fr_camera camera;      // in the present pose; its target is level with the middle of what was loaded
    double aspect;         // the width over the height that it was made for, or 0 for any
} fr_camera_info;

FR_API uint32_t fr_scene_camera_count(const fr_scene *scene);
FR_API fr_camera_info fr_scene_camera(const fr_scene *scene, uint32_t index);

#ifdef __cplusplus
}
#endif

#endif
