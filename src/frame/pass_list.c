// Lists a round's passes and their draws.
#include "frame/pass_list.h"

#include "frame/maps.h"
#include "frame/steps.h"

#define MOST_SCENERY 9 // draws: three each in the backdrop, the colour and the overlay

fr_frame_pass *fr_add_pass(fr_frame *frame, fr_frame_pass_kind kind, uint32_t reads, uint32_t writes) {
    fr_frame_pass *pass = &frame->passes[frame->pass_count++];
    *pass = (fr_frame_pass){
        .kind = kind,
        .reads = reads,
        .writes = writes,
        .width = frame->width,
        .height = frame->height,
        .samples = 1,
        .convention = frame->view.convention,
        .draws = frame->draws.items + frame->draws.count,
    };
    return pass;
}

fr_frame_draw *fr_add_draw(fr_frame *frame, fr_frame_draw draw) {
    frame->passes[frame->pass_count - 1].draw_count++;
    frame->draws.items[frame->draws.count] = draw;
    return &frame->draws.items[frame->draws.count++];
}

fr_frame_draw *fr_add_batch(fr_frame *frame, const fr_frame_batch *batch, float least_alpha) {
    const uint32_t alpha_maps = least_alpha > 0 ? fr_usable_maps(batch->mesh, FR_BASE_MAPS) : 0;
    const bool may_fail = alpha_maps || batch->mesh->colors || 1 - batch->material->transparency < least_alpha;
    const fr_frame_draw draw = {
        .batch = batch,
        .maps = alpha_maps,
        .least_alpha = may_fail ? least_alpha : 0,
        .constant_bias = batch->mesh->primitive == FR_TRIANGLES ? 0 : frame->line_bias,
        .point_size = frame->point_size,
        .culls_back = batch->culls_back,
        .clockwise = batch->mirrored,
        .front_wins_ties = !batch->culls_back,
    };
    return fr_add_draw(frame, draw);
}

// ---- Shadows and measures -------------------------------------------------------------------------------------------

static void add_casters(fr_frame *frame, uint32_t index, fr_frame_layer layer) {
    const fr_frame_shadow *shadow = &frame->lighting.shadows[index];
    for (size_t i = 0; i < frame->unsorted_batches.count; i++) {
        const fr_frame_batch *batch = &frame->unsorted_batches.items[i];
        const float least_alpha = batch->layer == layer ? fr_least_alpha_casting(batch) : INFINITY;
        if (least_alpha <= 1 && i != frame->shadow_views[index].floor) {
            fr_frame_draw *draw = fr_add_batch(frame, batch, least_alpha);
            draw->clockwise = !batch->mirrored;
            draw->culls_back &= !frame->shadow_views[index].casts_both_sides;
            draw->front_wins_ties = false;
            draw->constant_bias = shadow->constant_bias;
            draw->slope_bias = shadow->slope_bias;
        }
    }
}

// A cube's faces share one list of draws.
static void add_shadow_passes(fr_frame *frame, uint32_t index) {
    const fr_frame_shadow *shadow = &frame->lighting.shadows[index];
    fr_frame_pass *pass = fr_add_pass(frame, FR_PASS_SHADOW, 0, 1U << (FR_TARGET_SHADOW_MAP + index));
    pass->width = pass->height = shadow->size;
    pass->convention = frame->lighting.shadow_convention;
    pass->shadow = index;
    for (fr_frame_layer layer = FR_LAYER_OPAQUE; layer <= FR_LAYER_BLENDED; layer++) {
        add_casters(frame, index, layer);
    }
    for (uint32_t face = 1; face < shadow->face_count; face++) {
        frame->passes[frame->pass_count] = *pass;
        frame->passes[frame->pass_count++].face = face;
    }
}

static void add_measure_pass(fr_frame *frame, uint32_t outputs) {
    fr_add_pass(frame, FR_PASS_MEASURE, 0, outputs);
    for (size_t i = 0; i < frame->batches.count; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        fr_add_batch(frame, batch, fr_material_least_alpha(batch->material))->reads_primitive =
            batch->ids || fr_has_target(outputs, FR_TARGET_FACE_IDS) || fr_has_target(outputs, FR_TARGET_COORDS) ||
            fr_has_target(outputs, FR_TARGET_BARYCENTRICS);
    }
}

// ---- Rounds ---------------------------------------------------------------------------------------------------------

// Shadow maps come first in every round. `lists` is how many other passes draw the batches.
static bool start_round(fr_frame *frame, size_t lists) {
    frame->pass_count = 0;
    frame->draws.count = 0;
    lists += frame->lighting.shadow_count;
    if (!FR_RESERVE(frame->scene->context, frame->draws, lists * frame->batches.count + MOST_SCENERY)) {
        return false;
    }
    for (uint32_t i = 0; i < frame->lighting.shadow_count; i++) {
        add_shadow_passes(frame, i);
    }
    return true;
}

// Colour comes last, so that it may read what any other pass wrote.
bool fr_frame_plan_passes(fr_frame *frame, const fr_render_desc *desc) {
    uint32_t measures = 0;
    for (uint32_t i = FR_TARGET_DEPTH; i <= FR_TARGET_BARYCENTRICS; i++) {
        measures |= (uint32_t)(frame->outputs[i] != NULL) << i;
    }
    const size_t images = (frame->occlusion_size.width > 0) + (desc->ao != NULL) + (frame->relief_size.width > 0) +
                          (frame->edges_size.width > 0);
    if (!start_round(frame, images + (measures != 0) + (desc->color != NULL) + (frame->backdrop.levels > 0))) {
        return false;
    }
    const bool is_last = frame->rounds.number == fr_last_round(frame->rounds);
    if (measures) {
        add_measure_pass(frame, measures);
    }
    fr_add_images(frame, is_last);
    if (desc->color) {
        fr_add_color_passes(frame, desc->samples ? desc->samples : 4);
    }
    if (desc->color && is_last) {
        fr_add_overlay_pass(frame);
    }
    return true;
}

bool fr_frame_plan_sampling_passes(fr_frame *frame) {
    if (!start_round(frame, 1)) {
        return false;
    }
    fr_add_sampling(frame);
    return true;
}
