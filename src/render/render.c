#include "frusta/render.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/os.h"
#include "render/devices.h"
#include "render/repair.h"

// A frame between its two halves.
typedef struct begun_frame {
    fr_frame frame;
    fr_camera camera;
    fr_culling culling;
    fr_render_stats stats;
    fr_render_stats *wanted_stats;
} begun_frame;

struct fr_renderer {
    fr_context *context;
    fr_backend *backend;
    begun_frame slots[FR_FRAME_SLOTS];
    uint32_t oldest, begun_count;
};

fr_status fr_renderer_create(fr_context *context, const fr_renderer_desc *desc, fr_renderer **renderer,
                             fr_error *error) {
    FR_REQUIRE(error, renderer);
    *renderer = NULL;
    FR_REQUIRE(error, context);
    fr_renderer *made = fr_alloc(context, 1, sizeof *made);
    if (!made) {
        return FR_OUT_OF_MEMORY_IN(context, error);
    }
    *made = (fr_renderer){.context = context};
    const fr_status status = fr_backend_create(context, desc ? desc->device : NULL, &made->backend, error);
    if (status != FR_OK) {
        fr_free(context, made);
        return fr_conclude(context, status, error);
    }
    *renderer = made;
    return FR_OK;
}

void fr_renderer_destroy(fr_renderer *renderer) {
    if (renderer) {
        renderer->backend->destroy(renderer->backend);
        for (int i = 0; i < FR_FRAME_SLOTS; i++) {
            fr_frame_release(renderer->context, &renderer->slots[i].frame);
        }
        fr_free(renderer->context, renderer);
    }
}

fr_status fr_render_begin(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *desc, fr_error *error) {
    FR_REQUIRE(error, renderer);
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, desc);
    if (scene->context != renderer->context) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "scene and renderer were made from different contexts");
    }
    if (renderer->begun_count == FR_FRAME_SLOTS) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "%d frames are begun already, so finish one first", FR_FRAME_SLOTS);
    }
    if (fr_is_cancelled_now(renderer->context)) {
        return FR_CANCELLED(error);
    }
    const uint32_t slot = (renderer->oldest + renderer->begun_count) % FR_FRAME_SLOTS;
    begun_frame *begun = &renderer->slots[slot];
    const double start = fr_os_seconds();
    FR_TRY(fr_conclude(scene->context, fr_frame_plan(&begun->frame, scene, desc, error), error));
    begun->stats =
        (fr_render_stats){.prepare_seconds = fr_os_seconds() - start, .triangles = begun->frame.triangle_count};
    begun->wanted_stats = desc->stats;
    begun->camera = desc->camera;
    begun->culling = desc->culling;
    const fr_status status = renderer->backend->begin(renderer->backend, slot, &begun->frame, &begun->stats, error);
    FR_TRY(fr_conclude(scene->context, status, error));
    renderer->begun_count++;
    return FR_OK;
}

fr_status fr_render_finish(fr_renderer *renderer, fr_error *error) {
    FR_REQUIRE(error, renderer);
    if (renderer->begun_count == 0) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "no frame is begun");
    }
    const uint32_t slot = renderer->oldest;
    begun_frame *begun = &renderer->slots[slot];
    // Frames that never overlap all use one slot's memory.
    renderer->oldest = --renderer->begun_count ? (slot + 1) % FR_FRAME_SLOTS : 0;
    fr_backend *backend = renderer->backend;
    FR_TRY(backend->finish ? backend->finish(backend, slot, &begun->stats, error) : FR_OK);
    begun->stats.hit &= !fr_frame_is_transparent(&begun->frame);
    if (!begun->stats.hit) {
        fr_warn_of_empty_frame(&begun->frame, &begun->camera, begun->culling, backend, slot);
    }
    if (begun->wanted_stats) {
        *begun->wanted_stats = begun->stats;
    }
    return FR_OK;
}

fr_status fr_render(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *desc, fr_error *error) {
    if (renderer && renderer->begun_count) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "a frame is begun, so finish it first");
    }
    FR_TRY(fr_render_begin(renderer, scene, desc, error));
    return fr_render_finish(renderer, error);
}
