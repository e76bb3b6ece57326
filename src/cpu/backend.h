// The inside of the back end: cpu.c takes a frame through passes.c, which lists each pass's draws with draws.c.
#ifndef FRUSTA_CPU_BACKEND_H
#define FRUSTA_CPU_BACKEND_H

#include "cpu/assets.h"

// What a batch's draw points at.
typedef struct fr_batch_draw {
    fr_shader shader;
    fr_surface surface;
} fr_batch_draw;

typedef struct fr_cpu_backend {
    fr_backend backend;
    fr_context *context;
    const fr_cpu_shaders *shaders;
    fr_rasterizer *rasterizer;
    fr_cpu_assets assets;
    fr_stage stage;
    atomic_bool hit;
    fr_render_stats *stats; // of the frame being drawn
    // That the frame may still draw before it is checked for overdraw; 0 once it has been.
    uint64_t unchecked_fragments;
    bool only_counts;    // its draws have no shaders
    fr_backend *guarded; // the back end that draws in its place, or NULL

    // Of the pass being drawn.
    FR_ARRAY(fr_draw) draws;
    FR_ARRAY(fr_batch_draw) batch_draws;
    FR_ARRAY(fr_instance) instances; // by item
    fr_instance sky_instance, grid_instance;
    fr_shader sky_shader, grid_shader, overlay_shader;
} fr_cpu_backend;

// These leave a pass's draws in `draws`, or return false when there is no memory.
bool fr_cpu_list_color_draws(fr_cpu_backend *cpu);
bool fr_cpu_list_measuring_draws(fr_cpu_backend *cpu, fr_measure measure);
bool fr_cpu_list_shadow_draws(fr_cpu_backend *cpu, const fr_frame_shadow *shadow, uint32_t face,
                              const fr_viewport *viewport);
bool fr_cpu_list_overlay_draws(fr_cpu_backend *cpu);

void fr_cpu_release_lists(fr_cpu_backend *cpu);

// Counts every pass of the stage's frame against `limits.overdraw`, and draws nothing. It leaves the lists as they are.
fr_status fr_cpu_check_overdraw(const fr_cpu_backend *cpu, fr_error *error);

// Runs every pass of the stage's frame.
fr_status fr_cpu_run_passes(fr_cpu_backend *cpu, fr_error *error);

#endif
