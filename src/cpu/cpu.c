#include "cpu/cpu.h"

#include "base/context.h"
#include "base/error.h"
#include "base/os.h"
#include "cpu/view.h"

#define MOST_WORKER_TEXELS (2048 * 2048) // of a shadow map that a worker draws for itself

// Pixels and triangles. Idle threads help a worker with a larger frame, so that the last frames hold up no run.
#define WORTH_HELPING ((uint64_t)256 * 256)

typedef struct cpu_backend {
    fr_backend backend;
    fr_cpu_assets assets;
    fr_cpu_view *whole;        // for a frame that all threads share
    fr_cpu_view *of_workers[]; // each made at its first use
} cpu_backend;

// ---- Views ----------------------------------------------------------------------------------------------------------

static void destroy_view(const fr_context *context, fr_cpu_view *view) {
    if (view) {
        fr_rasterizer_destroy(view->rasterizer);
        for (size_t i = 0; i < FR_MAX_SHADOWS; i++) {
            fr_texture_destroy(view->shadow_maps[i].texture);
        }
        for (size_t i = 0; i < FR_KEPT_LENSES; i++) {
            fr_lens_destroy(view->lenses[i].lens);
        }
        fr_texture_destroy(view->backdrop);
        fr_texture_destroy(view->shot);
        fr_texture_destroy(view->mean);
        fr_texture_destroy(view->photo);
        for (size_t i = 0; i < FR_IMAGE_COUNT; i++) {
            fr_free(context, view->image_memory[i].floats);
        }
        fr_free(context, view->draws.items);
        fr_free(context, view->draw_data.items);
        fr_free(context, view->instances.items);
        fr_free(context, view);
    }
}

// NULL when there is no memory.
static fr_cpu_view *create_view(const fr_cpu_assets *assets) {
    fr_cpu_view *view = fr_alloc_zeroed(assets->context, 1, sizeof *view);
    if (view) {
        view->assets = assets;
    }
    return view;
}

// False when there is no memory. What the view keeps from frame to frame stays.
static bool fit_rasterizer(fr_cpu_view *view, bool takes_help) {
    if (view->rasterizer && view->takes_help == takes_help) {
        return true;
    }
    fr_rasterizer_destroy(view->rasterizer);
    view->takes_help = takes_help;
    return (takes_help ? fr_rasterizer_create : fr_rasterizer_create_serial)(view->assets->context, &view->rasterizer,
                                                                             NULL) == FR_OK;
}

// ---- Assets ---------------------------------------------------------------------------------------------------------

static bool prepare_meshes(fr_cpu_assets *assets, const fr_frame *frame) {
    if (assets->scene_serial != frame->scene->serial) {
        fr_cpu_forget_meshes(assets);
        fr_cpu_forget_maps(assets);
        assets->scene_serial = frame->scene->serial;
    }
    return fr_cpu_make_meshes(assets, frame);
}

static bool prepare_assets(fr_cpu_assets *assets, const fr_frame *frame) {
    assets->scene_edition = UINT64_MAX; // until its lists are in step
    const bool made = prepare_meshes(assets, frame) && fr_cpu_make_maps(assets, frame);
    assets->scene_edition = made ? frame->scene->edition : UINT64_MAX;
    return made;
}

// Also draws the frame's shadow maps, for the workers to share. Their passes are the first in the list.
static bool prepare(fr_backend *backend, const fr_frame *frame) {
    cpu_backend *cpu = (cpu_backend *)backend;
    uint32_t count = 0;
    while (frame->passes[count].kind == FR_PASS_SHADOW) {
        count++;
    }
    return prepare_assets(&cpu->assets, frame) &&
           fr_cpu_run_passes(cpu->whole, frame, count, &(fr_render_stats){0}, NULL) == FR_OK;
}

static bool is_prepared(const fr_backend *backend, const fr_frame *frame) {
    const fr_cpu_assets *assets = &((const cpu_backend *)backend)->assets;
    return assets->scene_serial == frame->scene->serial && assets->scene_edition == frame->scene->edition &&
           fr_cpu_has_meshes(assets, frame) && fr_cpu_has_maps(assets, frame);
}

static void release_assets(fr_cpu_assets *assets) {
    fr_cpu_forget_meshes(assets);
    fr_cpu_forget_maps(assets);
    fr_free(assets->context, assets->meshes.items);
    fr_free(assets->context, assets->images.items);
    fr_free(assets->context, assets->materials.items);
    fr_texture_destroy(assets->sky);
    fr_texture_destroy(assets->blurred);
    fr_geometry_destroy(assets->square);
}

// ---- Drawing --------------------------------------------------------------------------------------------------------

static fr_status draw(fr_backend *backend, uint32_t slot, const fr_frame *frame, uint32_t count, fr_render_stats *stats,
                      fr_error *error) {
    (void)slot, (void)count;
    const double start = fr_os_seconds() - stats->geometry_seconds - stats->tile_seconds;
    cpu_backend *cpu = (cpu_backend *)backend;
    FR_TRY(prepare_assets(&cpu->assets, frame) ? fr_cpu_run_passes(cpu->whole, frame, frame->pass_count, stats, error)
                                               : FR_OUT_OF_MEMORY(error));
    stats->prepare_seconds += fr_os_seconds() - start - stats->geometry_seconds - stats->tile_seconds;
    return FR_OK;
}

static fr_status draw_on_worker(fr_backend *backend, uint32_t worker, const fr_frame *frame, fr_render_stats *stats) {
    cpu_backend *cpu = (cpu_backend *)backend;
    fr_cpu_view **view = &cpu->of_workers[worker];
    const bool takes_help = (uint64_t)frame->width * frame->height + frame->triangle_count > WORTH_HELPING;
    if (!*view) {
        *view = create_view(&cpu->assets);
    }
    if (!*view || !fit_rasterizer(*view, takes_help)) {
        return FR_ERROR_MEMORY;
    }
    (*view)->shared_maps = cpu->whole->shadow_maps;
    for (uint32_t i = 0; i < frame->lighting.shadow_count; i++) {
        const fr_frame_shadow *shadow = &frame->lighting.shadows[i];
        if (shadow->size * shadow->size * shadow->face_count > MOST_WORKER_TEXELS &&
            !fr_cpu_kept_map(*view, frame, i)) {
            return FR_ERROR_LIMIT;
        }
    }
    return fr_cpu_run_passes(*view, frame, frame->pass_count, stats, NULL);
}

fr_status fr_cpu_backend_count(fr_backend *backend, const fr_frame *frame, fr_render_stats *stats, fr_error *error) {
    cpu_backend *cpu = (cpu_backend *)backend;
    const double start = fr_os_seconds();
    FR_TRY(prepare_meshes(&cpu->assets, frame) ? fr_cpu_check_overdraw(cpu->whole, frame, 0, error)
                                               : FR_OUT_OF_MEMORY(error));
    for (uint32_t i = 0; i < frame->lighting.shadow_count; i++) {
        cpu->whole->shadow_maps[i].key = frame->shadow_views[i].key; // so that it is counted once
    }
    stats->prepare_seconds += fr_os_seconds() - start;
    return FR_OK;
}

static uint64_t kept_ground(const fr_backend *backend, uint32_t worker) {
    const cpu_backend *cpu = (const cpu_backend *)backend;
    const fr_cpu_view *view = worker == FR_NO_WORKER ? cpu->whole : cpu->of_workers[worker];
    return view ? view->ground_key : 0;
}

static void release_workers(fr_backend *backend) {
    cpu_backend *cpu = (cpu_backend *)backend;
    for (uint32_t i = 0; i < cpu->assets.context->thread_count; i++) {
        destroy_view(cpu->assets.context, cpu->of_workers[i]);
        cpu->of_workers[i] = NULL;
    }
}

static void destroy(fr_backend *backend) {
    cpu_backend *cpu = (cpu_backend *)backend;
    const fr_context *context = cpu->assets.context;
    destroy_view(context, cpu->whole);
    release_workers(backend);
    release_assets(&cpu->assets);
    fr_free(context, cpu);
}

fr_status fr_cpu_backend_create(fr_context *context, fr_backend **backend, fr_error *error) {
    cpu_backend *cpu = fr_alloc_zeroed(context, 1, sizeof *cpu + context->thread_count * sizeof(fr_cpu_view *));
    if (!cpu) {
        return FR_OUT_OF_MEMORY(error);
    }
    cpu->backend =
        (fr_backend){draw, NULL, destroy, kept_ground, prepare, is_prepared, draw_on_worker, release_workers};
    cpu->assets.context = context;
    cpu->whole = create_view(&cpu->assets);
    if (!cpu->whole || !fit_rasterizer(cpu->whole, true)) {
        destroy(&cpu->backend);
        return FR_OUT_OF_MEMORY(error);
    }
    *backend = &cpu->backend;
    return FR_OK;
}
