// Many views on a device. Small ones are submitted together, and each submission is begun before the one before it is
// finished.
#include "base/cancel.h"
#include "base/error.h"
#include "base/limits.h"
#include "render/renderer.h"

// A submission takes no more views once it has about a millisecond's work for a GPU, counted in primitives. That also
// bounds the memory of its plans, and how long a cancelled call waits.
#define ENOUGH_WORK (4 << 20)
#define WORK_A_PIXEL 4
#define WORK_AN_ITEM 64

struct fr_submission {
    fr_frame frames[FR_MOST_FRAMES_A_SLOT];
    fr_render_stats stats[FR_MOST_FRAMES_A_SLOT];
    uint32_t count; // that are begun
};

static uint64_t work_of(const fr_frame *frame) {
    uint64_t work = (uint64_t)WORK_A_PIXEL * frame->width * frame->height;
    for (size_t i = 0; i < frame->batches.count; i++) {
        const fr_frame_batch *batch = &frame->batches.items[i];
        work += ((uint64_t)batch->mesh->primitive_count + WORK_AN_ITEM) * batch->item_count;
    }
    return work;
}

// Whether the frame needs only its last round, given that the device keeps the ground's shadow from `first`.
static bool is_one_round(const fr_frame *frame, const fr_frame *first) {
    const bool keeps_ground = frame->rounds.ground_key == first->rounds.ground_key;
    return fr_last_round(frame->rounds) == (keeps_ground ? frame->rounds.of_ground : 0);
}

// Takes at least one of `most` views, and stops before any other that cannot be planned or has more rounds. `count`
// says how many, even if they then fail.
static fr_status begin(fr_renderer *renderer, uint32_t slot, const fr_scene *scene, const fr_render_desc *views,
                       size_t most, uint32_t *count, fr_error *error) {
    fr_submission *self = &renderer->submissions[slot];
    FR_TRY(fr_is_cancelled_now(renderer->context) ? FR_CANCELLED(error) : FR_OK);
    FR_TRY(fr_plan_view(self->frames, scene, views, self->stats, error));
    FR_TRY(fr_draw_early_rounds(renderer->backend, slot, FR_NO_WORKER, self->frames, views, self->stats, error));
    uint32_t taken = 1;
    for (uint64_t work = work_of(self->frames);
         taken < most && work < ENOUGH_WORK &&
         fr_plan_view(&self->frames[taken], scene, &views[taken], &self->stats[taken], NULL) == FR_OK &&
         is_one_round(&self->frames[taken], self->frames);
         taken++) {
        work += work_of(&self->frames[taken]);
    }
    *count = taken;
    FR_TRY(renderer->backend->begin(renderer->backend, slot, self->frames, taken, self->stats, error));
    self->count = taken;
    return FR_OK;
}

// Waits for a slot's submission, and reports its views, which start at `views[*drawn]`. With no `views` it only waits.
static fr_status finish(fr_renderer *renderer, uint32_t slot, const fr_render_desc *views, size_t *drawn,
                        fr_error *error) {
    fr_submission *self = &renderer->submissions[slot];
    const uint32_t count = self->count;
    self->count = 0;
    FR_TRY(count ? renderer->backend->finish(renderer->backend, slot, self->stats, error) : FR_OK);
    for (uint32_t i = 0; views && i < count; i++, ++*drawn) {
        fr_frame_warn_of_lighting(&self->frames[i]);
        fr_report_view(renderer, slot, &self->frames[i], &views[*drawn], self->stats[i]);
    }
    return FR_OK;
}

fr_status fr_submit_views(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *views, size_t count,
                          size_t *drawn, fr_error *error) {
    fr_context *context = renderer->context;
    if (!renderer->submissions) {
        renderer->submissions = fr_alloc_zeroed(context, FR_FRAME_SLOTS, sizeof(fr_submission));
    }
    if (!renderer->submissions) {
        return fr_conclude(context, FR_OUT_OF_MEMORY(error), error);
    }
    size_t next = 0;
    size_t most = FR_MOST_FRAMES_A_SLOT;
    for (uint32_t slot = 0; *drawn < count; slot = !slot) {
        fr_error problem = {0};
        uint32_t taken = 0;
        fr_status status = FR_OK;
        if (next < count) {
            status = begin(renderer, slot, scene, views + next, FR_MIN(most, count - next), &taken, &problem);
            status = fr_conclude(context, status, &problem);
        }
        const fr_status finished = finish(renderer, !slot, views, drawn, error);
        if (finished != FR_OK) {
            (void)finish(renderer, slot, NULL, NULL, NULL);
            return finished;
        }
        if (status == FR_OK) {
            next += taken;
        } else if (taken > 1 && status != FR_ERROR_DEVICE) {
            most = 1; // to find the view that fails, and to draw those before it
        } else {
            return fr_forward(error, &problem);
        }
    }
    return FR_OK;
}

void fr_release_submissions(fr_renderer *renderer) {
    for (uint32_t slot = 0; renderer->submissions && slot < FR_FRAME_SLOTS; slot++) {
        for (uint32_t i = 0; i < FR_MOST_FRAMES_A_SLOT; i++) {
            fr_frame_release(renderer->context, &renderer->submissions[slot].frames[i]);
        }
    }
    fr_free(renderer->context, renderer->submissions);
}
