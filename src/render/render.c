#include "base/cancel.h"
#include "base/context.h"
#include "base/limits.h"
#include "base/os.h"
#include "render/renderer.h"

fr_status fr_renderer_create(fr_context *context, const fr_renderer_desc *desc, fr_renderer **renderer,
                             fr_error *error) {
    FR_REQUIRE(error, renderer);
    *renderer = NULL;
    FR_REQUIRE(error, context);
    fr_renderer *made = fr_alloc_zeroed(context, 1, sizeof *made + context->thread_count * sizeof(fr_frame *));
    if (!made) {
        return FR_OUT_OF_MEMORY_IN(context, error);
    }
    made->context = context;
    const fr_status status = fr_backend_create(context, desc ? desc->device : NULL, &made->backend, error);
    if (status != FR_OK) {
        fr_free(context, made);
        return fr_conclude(context, status, error);
    }
    *renderer = made;
    return FR_OK;
}

static void release_worker_frames(fr_renderer *renderer) {
    for (uint32_t i = 0; i < renderer->context->thread_count; i++) {
        if (renderer->worker_frames[i]) {
            fr_frame_release(renderer->context, renderer->worker_frames[i]);
            fr_free(renderer->context, renderer->worker_frames[i]);
            renderer->worker_frames[i] = NULL;
        }
    }
}

void fr_trim_workers(fr_renderer *renderer) {
    if (renderer->backend->release_workers && renderer->context->held_bytes > renderer->context->limits.memory / 8) {
        release_worker_frames(renderer);
        renderer->backend->release_workers(renderer->backend);
    }
}

void fr_renderer_destroy(fr_renderer *renderer) {
    if (renderer) {
        renderer->backend->destroy(renderer->backend);
        for (int i = 0; i < FR_FRAME_SLOTS; i++) {
            fr_frame_release(renderer->context, &renderer->slots[i].frame);
        }
        release_worker_frames(renderer);
        fr_release_submissions(renderer);
        fr_free(renderer->context, renderer->mask_ids.items);
        fr_free(renderer->context, renderer);
    }
}

fr_status fr_check_renderer(const fr_renderer *renderer, const fr_scene *scene, uint32_t most_begun, fr_error *error) {
    FR_REQUIRE(error, renderer);
    FR_REQUIRE(error, scene);
    if (scene->context != renderer->context) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "scene and renderer were made from different contexts");
    }
    if (renderer->begun_count > most_begun) {
        return most_begun ? FR_FAIL(error, FR_ERROR_ARGUMENT, "%d frames are begun already, so finish one first",
                                    FR_FRAME_SLOTS)
                          : FR_FAIL(error, FR_ERROR_ARGUMENT, "a frame is begun, so finish it first");
    }
    return fr_is_cancelled_now(renderer->context) ? FR_CANCELLED(error) : FR_OK;
}

fr_status fr_plan_view(fr_frame *frame, const fr_scene *scene, const fr_render_desc *desc, fr_render_stats *stats,
                       fr_error *error) {
    const double start = fr_os_seconds();
    FR_TRY(fr_frame_plan(frame, scene, desc, error));
    *stats = (fr_render_stats){.prepare_seconds = fr_os_seconds() - start, .triangles = frame->triangle_count};
    return FR_OK;
}

bool fr_give_stats(const fr_frame *frame, const fr_render_desc *desc, fr_render_stats stats) {
    stats.hit &= !fr_frame_is_transparent(frame);
    if (desc->stats) {
        *desc->stats = stats;
    }
    return stats.hit;
}

void fr_report_view(fr_renderer *renderer, uint32_t slot, const fr_frame *frame, const fr_render_desc *desc,
                    fr_render_stats stats) {
    if (!fr_give_stats(frame, desc, stats)) {
        fr_warn_of_empty_frame(frame, desc, renderer->backend, slot);
    }
}

static fr_status begin(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *desc, fr_error *error) {
    FR_REQUIRE(error, desc);
    fr_trim_workers(renderer);
    const uint32_t slot = (renderer->oldest + renderer->begun_count) % FR_FRAME_SLOTS;
    fr_begun_frame *begun = &renderer->slots[slot];
    FR_TRY(fr_conclude(scene->context, fr_plan_view(&begun->frame, scene, desc, &begun->stats, error), error));
    fr_frame_warn_of_lighting(&begun->frame);
    begun->desc = *desc;
    fr_backend *backend = renderer->backend;
    fr_status status = fr_draw_early_rounds(backend, slot, FR_NO_WORKER, &begun->frame, desc, &begun->stats, error);
    status = status == FR_OK ? backend->begin(backend, slot, &begun->frame, 1, &begun->stats, error) : status;
    FR_TRY(fr_conclude(scene->context, status, error));
    renderer->begun_count++;
    return FR_OK;
}

fr_status fr_render_begin(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *desc, fr_error *error) {
    FR_TRY(fr_check_renderer(renderer, scene, FR_FRAME_SLOTS - 1, error));
    return begin(renderer, scene, desc, error);
}

fr_status fr_render_finish(fr_renderer *renderer, fr_error *error) {
    FR_REQUIRE(error, renderer);
    if (renderer->begun_count == 0) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "no frame is begun");
    }
    const uint32_t slot = renderer->oldest;
    fr_begun_frame *begun = &renderer->slots[slot];
    // Frames that never overlap all use one slot's memory.
    renderer->oldest = --renderer->begun_count ? (slot + 1) % FR_FRAME_SLOTS : 0;
    fr_backend *backend = renderer->backend;
    FR_TRY(backend->finish ? backend->finish(backend, slot, &begun->stats, error) : FR_OK);
    fr_report_view(renderer, slot, &begun->frame, &begun->desc, begun->stats);
    return FR_OK;
}

fr_status fr_render(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *desc, fr_error *error) {
    FR_TRY(fr_check_renderer(renderer, scene, 0, error));
    FR_TRY(begin(renderer, scene, desc, error));
    return fr_render_finish(renderer, error);
}
