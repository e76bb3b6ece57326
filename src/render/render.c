#include "frusta/render.h"

#include "base/error.h"
#include "base/os.h"
#include "cpu/cpu.h"

struct fr_renderer {
    fr_context *context;
    fr_backend *backend;
    fr_frame frame;
};

fr_status fr_renderer_create(fr_context *context, const fr_renderer_desc *desc, fr_renderer **renderer,
                             fr_error *error) {
    (void)desc;
    FR_REQUIRE(error, renderer);
    *renderer = NULL;
    FR_REQUIRE(error, context);
    fr_renderer *made = fr_alloc(context, 1, sizeof *made);
    if (!made) {
        return FR_OUT_OF_MEMORY(error);
    }
    *made = (fr_renderer){.context = context};
    const fr_status status = fr_cpu_backend_create(context, &made->backend, error);
    if (status != FR_OK) {
        fr_free(context, made);
        return status;
    }
    *renderer = made;
    return FR_OK;
}

void fr_renderer_destroy(fr_renderer *renderer) {
    if (renderer) {
        renderer->backend->destroy(renderer->backend);
        fr_frame_release(renderer->context, &renderer->frame);
        fr_free(renderer->context, renderer);
    }
}

fr_status fr_render(fr_renderer *renderer, const fr_scene *scene, const fr_render_desc *desc, fr_error *error) {
    FR_REQUIRE(error, renderer);
    FR_REQUIRE(error, scene);
    FR_REQUIRE(error, desc);
    if (scene->context != renderer->context) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "scene and renderer were made from different contexts");
    }
    const double start = fr_os_seconds();
    FR_TRY(fr_frame_plan(&renderer->frame, scene, desc, error));
    fr_render_stats stats = {.prepare_seconds = fr_os_seconds() - start, .triangles = renderer->frame.triangle_count};
    FR_TRY(renderer->backend->draw(renderer->backend, &renderer->frame, &stats, error));
    if (!stats.hit) {
        fr_frame_warn_empty(&renderer->frame);
    }
    if (desc->stats) {
        *desc->stats = stats;
    }
    return FR_OK;
}
