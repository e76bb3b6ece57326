// Choosing among the files' own animations and cameras, and the times at which an animation is drawn.
#ifndef FRUSTA_CLI_CLIP_H
#define FRUSTA_CLI_CLIP_H

#include "render_settings.h"

// Frame i is at `start + i / fps`. The frames repeat if more are asked for.
typedef struct cli_clip {
    uint32_t animation; // or FR_REST_POSE
    double start, fps;
    uint32_t frame_count;
} cli_clip;

// As --animation, --time and --fps say. Poses the scene for the first frame.
cli_exit cli_clip_choose(const cli_render_settings *settings, fr_scene *scene, cli_clip *clip);
cli_exit cli_clip_pose(const cli_clip *clip, fr_scene *scene, uint32_t frame);
// Keeps every frame in view.
cli_exit cli_clip_frame(const cli_render_settings *settings, const cli_clip *clip, fr_scene *scene,
                        const fr_framing_desc *desc, fr_camera *camera);

// The camera that --camera names, as the scene is posed now, with the planes that --near and --far give.
cli_exit cli_file_camera(const cli_render_settings *settings, const fr_scene *scene, fr_camera *camera);
// With --camera and no --size, cuts the default size down to the camera's own shape, if it has one.
cli_exit cli_fit_size_to_camera(cli_render_settings *settings, const fr_scene *scene);

// What to call one. NULL past the last.
typedef const char *cli_name_getter(const fr_scene *scene, uint32_t index);
cli_name_getter cli_animation_name, cli_camera_name;

#endif
