// Many views in one call.
//
// Workers draw only the views that succeed without a warning. One that fails or has a warning to give is drawn again by
// the caller's thread when its turn comes, so errors and warnings are fr_render's own, and in order.
#include "base/cancel.h"
#include "base/context.h"
#include "base/error.h"
#include "base/parallel.h"
#include "render/renderer.h"

#define RUN_LENGTH 4096 // views that are handed to the workers at once

// A view is given to one worker only within these limits, which bound its scratch memory.
#define MOST_ITEMS 16384
#define MOST_HIGH_QUALITY_PIXELS (512 * 512)
#define HIGH_QUALITY_FLOATS (16 << 20) // that such a picture takes

// Bytes that the limit on memory must leave, beside those of its maps and images, or views are drawn in turn.
#define ROOM_A_WORKER ((uint64_t)16 << 20)

typedef enum progress {
    UNPREPARED = 0,
    LEFT_TO_CALLER,
    DRAWN,
} progress;

typedef struct run {
    fr_renderer *renderer;
    const fr_scene *scene;
    const fr_render_desc *views;
    size_t count;
    size_t next; // the first that may not be drawn
    uint8_t progress[RUN_LENGTH];
} run;

// ---- One view on a worker -------------------------------------------------------------------------------------------

// Of its shadow maps and images. Sampling the sky or the ground takes more than the last round shows.
static uint64_t scratch_floats(const fr_frame *frame) {
    uint64_t floats = 0;
    for (const fr_frame_pass *pass = frame->passes; pass < frame->passes + frame->pass_count; pass++) {
        floats += (uint64_t)pass->width * pass->height * (pass->kind == FR_PASS_SHADOW ? 1 : pass->planes);
    }
    return floats + (frame->rounds.of_sky || frame->rounds.shots > 1 ? HIGH_QUALITY_FLOATS : 0) +
           (uint64_t)frame->ground_size * frame->ground_size * (FR_MAX_SHADOWS + FR_GROUND_PLANES + 1);
}

static bool suits_one_worker(const fr_frame *frame) {
    const bool is_fast = !frame->rounds.of_sky && frame->rounds.shots == 1;
    return frame->items.count <= MOST_ITEMS && !fr_frame_has_lighting_warning(frame) &&
           (is_fast || frame->width * frame->height <= MOST_HIGH_QUALITY_PIXELS);
}

// The view's plan in a worker's memory, or NULL if it is not for a worker.
static fr_frame *plan_for_worker(fr_renderer *renderer, uint32_t worker, const fr_scene *scene,
                                 const fr_render_desc *desc, fr_render_stats *stats) {
    fr_frame **frame = &renderer->worker_frames[worker];
    if (!*frame) {
        *frame = fr_alloc_zeroed(renderer->context, 1, sizeof **frame);
    }
    const bool planned = *frame && fr_plan_view(*frame, scene, desc, stats, NULL) == FR_OK;
    return planned && suits_one_worker(*frame) ? *frame : NULL;
}

static progress try_view(fr_renderer *renderer, uint32_t worker, const fr_scene *scene, const fr_render_desc *desc) {
    fr_backend *backend = renderer->backend;
    fr_render_stats stats;
    fr_frame *frame = fr_is_cancelled(scene->context) ? NULL : plan_for_worker(renderer, worker, scene, desc, &stats);
    if (frame && !backend->is_prepared(backend, frame)) {
        return UNPREPARED;
    }
    if (!frame || fr_draw_early_rounds(backend, 0, worker, frame, desc, &stats, NULL) != FR_OK ||
        backend->draw_on_worker(backend, worker, frame, &stats) != FR_OK) {
        return LEFT_TO_CALLER;
    }
    return fr_give_stats(frame, desc, stats) || desc->if_empty == FR_IF_EMPTY_SAY_NOTHING ? DRAWN : LEFT_TO_CALLER;
}

bool fr_render_prepare(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *desc) {
    if (!desc || fr_check_renderer(renderer, scene, 0, NULL) != FR_OK || !renderer->backend->prepare) {
        return false;
    }
    const fr_context *context = renderer->context;
    fr_render_stats stats;
    const fr_frame *frame = plan_for_worker(renderer, 0, scene, desc, &stats);
    return frame && renderer->backend->prepare(renderer->backend, frame) &&
           context->limits.memory - context->held_bytes >=
               (ROOM_A_WORKER + sizeof(float) * scratch_floats(frame)) * context->thread_count;
}

bool fr_render_try(fr_renderer *renderer, uint32_t lane, const fr_scene *scene, const fr_render_desc *desc) {
    return renderer && scene && desc && scene->context == renderer->context && renderer->backend->prepare &&
           lane < renderer->context->thread_count && try_view(renderer, lane, scene, desc) == DRAWN;
}

// ---- Many -----------------------------------------------------------------------------------------------------------

// Jobs that run at once take views that lie far apart. Neighbours' new images would share a huge page, and all would
// wait for the one that touched it first.
static void view_job(void *user, size_t job, uint32_t worker) {
    run *self = user;
    const size_t threads = self->renderer->context->thread_count;
    const size_t index = self->next + job % threads * fr_divide_up(self->count - self->next, threads) + job / threads;
    if (index < self->count && self->progress[index] == UNPREPARED) {
        self->progress[index] = (uint8_t)try_view(self->renderer, worker, self->scene, &self->views[index]);
    }
}

// Prepares what the next view needs, and has the workers draw every view for which that is enough. False, with nothing
// drawn, if the next view is not for a worker.
static bool share_out(run *self) {
    const fr_context *context = self->renderer->context;
    const bool shares = fr_render_prepare(self->renderer, self->scene, &self->views[self->next]);
    const size_t jobs = fr_divide_up(self->count - self->next, context->thread_count) * context->thread_count;
    fr_parallel_for(context, shares ? jobs : 0, view_job, self);
    fr_trim_workers(self->renderer);
    return shares;
}

static fr_status draw_run(run *self, size_t *drawn, fr_error *error) {
    bool sharing = self->count > 1;
    for (; self->next < self->count; self->next++, ++*drawn) {
        if (sharing && self->progress[self->next] == UNPREPARED) {
            sharing = share_out(self); // views are mostly alike, so once one is too large the rest are not tried
        }
        if (self->progress[self->next] != DRAWN) {
            FR_TRY(fr_render(self->renderer, self->scene, &self->views[self->next], error));
        }
    }
    return FR_OK;
}

static fr_status draw_side_by_side(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *views,
                                   size_t count, size_t *drawn, fr_error *error) {
    fr_status status = FR_OK;
    while (status == FR_OK && *drawn < count) {
        run self = {renderer, scene, views + *drawn, FR_MIN(count - *drawn, RUN_LENGTH)};
        status = draw_run(&self, drawn, error);
    }
    return status;
}

fr_status fr_render_views(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *views, size_t count,
                          size_t *drawn, fr_error *error) {
    size_t unwanted = 0;
    drawn = drawn ? drawn : &unwanted;
    *drawn = 0;
    FR_TRY(fr_check_renderer(renderer, scene, 0, error));
    if (count > 0) {
        FR_REQUIRE(error, views);
    }
    return (renderer->backend->prepare ? draw_side_by_side : fr_submit_views)(renderer, scene, views, count, drawn,
                                                                              error);
}
