// A frame's passes: the shadow maps, the colour and its overlay, and then one for each other output.
#include "base/limits.h"
#include "cpu/backend.h"

#include <float.h>

#define LIGHT_FRAME_FRAGMENTS ((uint64_t)1 << 27) // about a second's blending, at the worst

// A pass counts its fragments as it bins them, which costs next to nothing. Only a frame that turns out to be heavy has
// all its passes counted beforehand, so that a refusal does not wait for the earlier ones.
static fr_status rasterize_within_limit(fr_cpu_backend *cpu, fr_pass *pass, fr_error *error) {
    if (cpu->unchecked_fragments) {
        const fr_image *target = pass->color ? pass->color : pass->depth;
        const uint64_t limit = fr_fragment_limit(cpu->context, target->width, target->height);
        pass->max_fragments = FR_MIN(cpu->unchecked_fragments, limit);
        const fr_status status = fr_rasterize(cpu->rasterizer, pass, error);
        if (pass->stats->fragments <= pass->max_fragments) {
            cpu->unchecked_fragments = FR_MAX(cpu->unchecked_fragments - pass->stats->fragments, 1);
            return status;
        }
        FR_TRY(fr_cpu_check_overdraw(cpu, error));
        cpu->unchecked_fragments = pass->max_fragments = 0;
    }
    return fr_rasterize(cpu->rasterizer, pass, error);
}

// Runs the draws that have been `listed`.
static fr_status run_pass(fr_cpu_backend *cpu, bool listed, fr_pass pass, fr_pass_stats *done, fr_error *error) {
    if (!listed) {
        return FR_OUT_OF_MEMORY(error);
    }
    pass.draws = cpu->draws.items;
    pass.draw_count = (uint32_t)cpu->draws.count;
    // Not the far plane's, which a back face pushed away at a grazing angle might not pass.
    pass.has_clear_depth = true;
    pass.clear_depth = pass.convention.reversed_depth ? -INFINITY : INFINITY;
    pass.stats = done;
    FR_TRY(rasterize_within_limit(cpu, &pass, error));
    cpu->stats->geometry_seconds += done->geometry_seconds;
    cpu->stats->tile_seconds += done->tile_seconds;
    return FR_OK;
}

// For one of the outputs.
static fr_status run_camera_pass(fr_cpu_backend *cpu, bool listed, fr_pass pass, bool has_scenery, fr_error *error) {
    fr_pass_stats done = {0};
    pass.convention = cpu->stage.frame->view.convention;
    FR_TRY(run_pass(cpu, listed, pass, &done, error));
    cpu->stats->triangles_drawn = FR_MAX(cpu->stats->triangles_drawn, done.triangles);
    cpu->stats->hit |= has_scenery ? cpu->hit : done.hit;
    return FR_OK;
}

static fr_status draw_shadow_map(fr_cpu_backend *cpu, uint32_t index, fr_error *error) {
    const fr_frame_lighting *lighting = &cpu->stage.frame->lighting;
    const fr_frame_shadow *shadow = &lighting->shadows[index];
    fr_texture *map = cpu->assets.shadow_maps[index];
    const fr_viewport unflipped = {0, 0, (float)shadow->size, (float)shadow->size, 0, 1};
    for (uint32_t face = 0; face < shadow->face_count; face++) {
        const fr_image target = fr_texture_target(map, face);
        fr_pass pass = {.convention = lighting->shadow_convention, .clear_color.x = FLT_MAX};
        *(shadow->face_count == 6 ? &pass.color : &pass.depth) = &target;
        FR_TRY(
            run_pass(cpu, fr_cpu_list_shadow_draws(cpu, shadow, face, &unflipped), pass, &(fr_pass_stats){0}, error));
    }
    fr_texture_update(map);
    return FR_OK;
}

static bool blends(const fr_frame *frame) {
    const size_t count = frame->batches.count;
    return frame->has_grid || (count > 0 && frame->batches.items[count - 1].layer == FR_LAYER_BLENDED);
}

static fr_status draw_color(fr_cpu_backend *cpu, fr_error *error) {
    const fr_frame *frame = cpu->stage.frame;
    for (uint32_t i = 0; i < frame->lighting.shadow_count; i++) {
        FR_TRY(draw_shadow_map(cpu, i, error));
    }
    fr_pass pass = {.color = frame->color, .samples = frame->samples, .unpremultiply = frame->background.w < 1};
    if (frame->tone_map == FR_TONE_MAP_NONE && frame->exposure == 1 && !blends(frame)) {
        pass.clear_color = frame->background;
    } else {
        // It puts the background behind what it has mapped, and keeps blending in floats whatever the format.
        pass.tone_map = cpu->shaders->tone_map;
        pass.tone_map_uniforms = &cpu->stage;
    }
    FR_TRY(run_camera_pass(cpu, fr_cpu_list_color_draws(cpu), pass, frame->has_sky || frame->has_grid, error));
    if (frame->overlay.count == 0) {
        return FR_OK;
    }
    const fr_pass overlay = {.convention = frame->view.convention,
                             .color = frame->color,
                             .load_color = true,
                             .unpremultiply = pass.unpremultiply};
    return run_pass(cpu, fr_cpu_list_overlay_draws(cpu), overlay, &(fr_pass_stats){0}, error);
}

// Always with one sample, at the pixel's centre. The rasterizer carries an id's bits as a float's.
static fr_status draw_measure(fr_cpu_backend *cpu, fr_measure measure, const fr_image *output, fr_error *error) {
    if (!output) {
        return FR_OK;
    }
    fr_image floats = *output;
    floats.format = output->format == FR_FORMAT_R32U ? FR_FORMAT_R32F : output->format;
    return run_camera_pass(cpu, fr_cpu_list_measuring_draws(cpu, measure), (fr_pass){.color = &floats}, false, error);
}

fr_status fr_cpu_run_passes(fr_cpu_backend *cpu, fr_error *error) {
    const fr_frame *frame = cpu->stage.frame;
    cpu->unchecked_fragments = LIGHT_FRAME_FRAGMENTS;
    FR_TRY(frame->color ? draw_color(cpu, error) : FR_OK);
    FR_TRY(draw_measure(cpu, FR_MEASURE_ID, frame->ids, error));
    FR_TRY(draw_measure(cpu, FR_MEASURE_FACE, frame->face_ids, error));
    FR_TRY(draw_measure(cpu, FR_MEASURE_NORMAL, frame->normals, error));
    return draw_measure(cpu, FR_MEASURE_AXIAL_DISTANCE, frame->depth, error);
}
