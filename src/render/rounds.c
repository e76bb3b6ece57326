// The rounds of a picture that come before its last.
#include "base/cancel.h"
#include "base/error.h"
#include "render/renderer.h"

static fr_status draw_round(fr_backend *backend, uint32_t slot, uint32_t worker, const fr_frame *frame,
                            fr_render_stats *stats, fr_error *error) {
    return worker == FR_NO_WORKER ? fr_backend_draw(backend, slot, frame, stats, error)
                                  : backend->draw_on_worker(backend, worker, frame, stats);
}

fr_status fr_draw_early_rounds(fr_backend *backend, uint32_t slot, uint32_t worker, fr_frame *frame,
                               const fr_render_desc *desc, fr_render_stats *sum, fr_error *error) {
    const fr_frame_rounds rounds = frame->rounds;
    const uint32_t last = fr_last_round(rounds);
    const bool keeps_ground = rounds.of_ground && backend->kept_ground(backend, worker) == rounds.ground_key;
    const uint32_t first = keeps_ground ? rounds.of_ground : 0;
    for (uint32_t number = first; number < last; number++) {
        fr_render_stats stats = {0};
        FR_TRY(fr_is_cancelled_now(frame->scene->context) ? FR_CANCELLED(error) : FR_OK);
        FR_TRY(fr_frame_plan_round(frame, desc, number, error));
        FR_TRY(draw_round(backend, slot, worker, frame, &stats, error));
        sum->prepare_seconds += stats.prepare_seconds;
        sum->geometry_seconds += stats.geometry_seconds;
        sum->tile_seconds += stats.tile_seconds;
        sum->hit |= stats.hit;
    }
    return first < last ? fr_frame_plan_round(frame, desc, last, error) : FR_OK;
}
