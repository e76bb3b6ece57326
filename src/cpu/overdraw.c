// Whether a frame is within `limits.overdraw`. The rasterizer counts for every back end, so that all give one answer.
#include "base/limits.h"
#include "cpu/backend.h"

// Of the draws that have been `listed`.
static fr_status count_pass(fr_cpu_backend *counter, bool listed, fr_pass pass, uint32_t width, uint32_t height,
                            fr_error *error) {
    if (!listed) {
        return FR_OUT_OF_MEMORY(error);
    }
    const fr_image untouched = {&(float){0}, width, height, FR_FORMAT_R32F};
    fr_pass_stats counted = {0};
    pass.depth = &untouched;
    pass.draws = counter->draws.items;
    pass.draw_count = (uint32_t)counter->draws.count;
    pass.stats = &counted;
    pass.max_fragments = fr_fragment_limit(counter->context, width, height);
    pass.only_count = true;
    const fr_status status = fr_rasterize(counter->rasterizer, &pass, error);
    return counted.fragments > pass.max_fragments ? fr_refuse_overdraw(counter->context, error) : status;
}

static fr_status count_view(fr_cpu_backend *counter, uint32_t samples, fr_error *error) {
    const fr_frame *frame = counter->stage.frame;
    return count_pass(counter, fr_cpu_list_measuring_draws(counter, FR_MEASURE_NOTHING),
                      (fr_pass){frame->view.convention, .samples = samples}, frame->width, frame->height, error);
}

static fr_status count_shadow(fr_cpu_backend *counter, const fr_frame_shadow *shadow, fr_error *error) {
    const fr_viewport unflipped = {0, 0, (float)shadow->size, (float)shadow->size, 0, 1};
    const fr_pass pass = {counter->stage.frame->lighting.shadow_convention};
    for (uint32_t face = 0; face < shadow->face_count; face++) {
        FR_TRY(count_pass(counter, fr_cpu_list_shadow_draws(counter, shadow, face, &unflipped), pass, shadow->size,
                          shadow->size, error));
    }
    return FR_OK;
}

static fr_status count_frame(fr_cpu_backend *counter, fr_error *error) {
    const fr_frame *frame = counter->stage.frame;
    const bool measures = frame->depth || frame->ids || frame->face_ids || frame->normals;
    const bool multisamples = frame->color && frame->samples > 1;
    FR_TRY(multisamples ? count_view(counter, frame->samples, error) : FR_OK);
    FR_TRY(measures || !multisamples ? count_view(counter, 1, error) : FR_OK);
    for (uint32_t i = 0; frame->color && i < frame->lighting.shadow_count; i++) {
        FR_TRY(count_shadow(counter, &frame->lighting.shadows[i], error));
    }
    return FR_OK;
}

fr_status fr_cpu_check_overdraw(const fr_cpu_backend *cpu, fr_error *error) {
    fr_cpu_backend counter = {
        .context = cpu->context,
        .rasterizer = cpu->rasterizer,
        .assets = cpu->assets,
        .stage = {.frame = cpu->stage.frame},
        .only_counts = true,
    };
    const fr_status status = count_frame(&counter, error);
    fr_cpu_release_lists(&counter);
    return status;
}
