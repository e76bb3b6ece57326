// The flags of `frusta render`. A zeroed field is a flag not given, which leaves the library's default.
#ifndef FRUSTA_CLI_RENDER_SETTINGS_H
#define FRUSTA_CLI_RENDER_SETTINGS_H

#include "options.h"
#include "outputs.h"

typedef struct cli_render_settings {
    cli_arguments arguments;
    cli_outputs outputs;

    cli_size size;
    cli_vector eye, target, up;
    cli_view view;
    cli_number margin, fov_degrees, near_distance, far_distance;
    cli_number ortho_height; // 0 for "auto"
    uint32_t turntable_frames;

    uint32_t shading; // fr_shading
    uint32_t culling; // fr_culling
    uint32_t samples;
    cli_color color, background;
    bool wireframe;
    cli_number point_size;

    uint32_t thread_count;
    bool stats, strict;
} cli_render_settings;

// Refuses every mistake that can be seen without reading a model. The settings point into argv and into themselves.
cli_exit cli_render_settings_parse(int argc, char **argv, cli_render_settings *settings);

static inline uint32_t cli_frame_count(const cli_render_settings *settings) {
    return settings->turntable_frames ? settings->turntable_frames : 1;
}

#endif
