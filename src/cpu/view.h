// The scratch memory in which one frame is drawn. passes.c runs each pass, once draws.c has listed its draws.
#ifndef FRUSTA_CPU_VIEW_H
#define FRUSTA_CPU_VIEW_H

#include "cpu/assets.h"

// What a draw of the rasterizer's points at.
typedef struct fr_cpu_draw {
    fr_shader shader;
    fr_surface surface;
} fr_cpu_draw;

typedef struct fr_cpu_shadow_map {
    fr_texture *texture; // or NULL, if it was only counted
    uint64_t key;        // of what it holds, or 0
} fr_cpu_shadow_map;

typedef struct fr_cpu_image_memory {
    float *floats; // or NULL
    uint32_t planes;
    float miss; // which its margins hold
} fr_cpu_image_memory;

typedef struct fr_cpu_lens {
    fr_lens *lens; // or NULL
    fr_lens_desc desc;
} fr_cpu_lens;

#define FR_KEPT_LENSES 4 // a frame's images have no more sizes

typedef struct fr_cpu_view {
    const fr_cpu_assets *assets;
    fr_rasterizer *rasterizer;
    bool takes_help;                               // from other threads; otherwise the rasterizer is serial
    fr_cpu_shadow_map shadow_maps[FR_MAX_SHADOWS]; // kept from one frame to the next
    const fr_cpu_shadow_map *shared_maps;          // as many more, which it only reads; or NULL
    fr_texture *backdrop;                          // once a frame has needed one
    uint32_t backdrop_levels;
    fr_texture *shot, *mean; // likewise
    fr_texture *photo;       // the last frame's
    fr_planes images[FR_IMAGE_COUNT];
    fr_cpu_image_memory image_memory[FR_IMAGE_COUNT];
    uint64_t ground_key;                // of FR_TARGET_GROUND, or 0
    fr_cpu_lens lenses[FR_KEPT_LENSES]; // the last used first
    fr_stage stage;
    atomic_bool hit;

    // Of the pass being drawn.
    FR_ARRAY(fr_draw) draws;
    FR_ARRAY(fr_cpu_draw) draw_data;
    FR_ARRAY(fr_instance) instances; // by item, or by mark
    fr_instance screen_instance, grid_instance, ground_instance;
    fr_viewport viewport;
    fr_rect scissor;
    fr_lens_view lens_view;
} fr_cpu_view;

// Leaves the draws of the stage's pass in `draws`, or returns false when there is no memory. Those that are only to be
// counted are the batches', with no shaders.
bool fr_cpu_list_draws(fr_cpu_view *view, bool only_count);

// Gives the stage the lens that a pass needs, if any.
fr_status fr_cpu_fit_lens(fr_cpu_view *view, const fr_frame_pass *pass, fr_error *error);

// The image that a pass writes, with its margins filled; or NULL when there is no memory. One of that size is kept.
const fr_planes *fr_cpu_fit_image(fr_cpu_view *view, const fr_frame_pass *pass);
// In an image that was drawn as a depth target, replaces the far plane's depth by the filters' `miss`.
void fr_cpu_mark_misses(const fr_cpu_view *view, const fr_frame_pass *pass);
// False when there is no memory.
bool fr_cpu_filter(fr_cpu_view *view, const fr_frame_pass *pass);
void fr_cpu_average(const fr_cpu_view *view, const fr_frame_pass *pass);

// The map that a shadow has already, or NULL.
const fr_cpu_shadow_map *fr_cpu_kept_map(const fr_cpu_view *view, const fr_frame *frame, uint32_t shadow);

// Runs the first `count`. The assets must have all that the frame needs.
fr_status fr_cpu_run_passes(fr_cpu_view *view, const fr_frame *frame, uint32_t count, fr_render_stats *stats,
                            fr_error *error);
// Counts the passes from `first` on against `limits.overdraw`, and draws nothing. It needs the meshes alone.
fr_status fr_cpu_check_overdraw(fr_cpu_view *view, const fr_frame *frame, uint32_t first, fr_error *error);

#endif
