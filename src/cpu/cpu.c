#include "cpu/cpu.h"

#include "base/context.h"
#include "base/error.h"
#include "base/os.h"
#include "cpu/backend.h"

static fr_status draw(fr_backend *backend, uint32_t slot, const fr_frame *frame, fr_render_stats *stats,
                      fr_error *error) {
    (void)slot;
    fr_cpu_backend *cpu = (fr_cpu_backend *)backend;
    const double start = fr_os_seconds();
    cpu->hit = false;
    cpu->stage = (fr_stage){.frame = frame, .hit = &cpu->hit};
    cpu->stats = stats;
    if (!fr_cpu_prepare_meshes(&cpu->assets, frame) ||
        (frame->color && !fr_cpu_bind_lighting(&cpu->assets, &cpu->stage))) {
        return FR_OUT_OF_MEMORY(error);
    }
    FR_TRY(fr_cpu_run_passes(cpu, error));
    stats->prepare_seconds += fr_os_seconds() - start - stats->geometry_seconds - stats->tile_seconds;
    return FR_OK;
}

static void destroy(fr_backend *backend) {
    fr_cpu_backend *cpu = (fr_cpu_backend *)backend;
    fr_cpu_assets_release(&cpu->assets);
    fr_rasterizer_destroy(cpu->rasterizer);
    fr_cpu_release_lists(cpu);
    if (cpu->guarded) {
        cpu->guarded->destroy(cpu->guarded);
    }
    fr_free(cpu->context, cpu);
}

fr_status fr_cpu_backend_create(fr_context *context, fr_backend **backend, fr_error *error) {
    fr_cpu_backend *cpu = fr_alloc(context, 1, sizeof *cpu);
    if (!cpu) {
        return FR_OUT_OF_MEMORY(error);
    }
    *cpu = (fr_cpu_backend){
        .backend = {.begin = draw, .destroy = destroy},
        .context = context,
        .shaders = FR_PICK_ISA(fr_cpu_shaders, context->isa),
        .assets = {.context = context},
    };
    const fr_status status = fr_rasterizer_create(context, &cpu->rasterizer, error);
    if (status != FR_OK) {
        destroy(&cpu->backend);
        return status;
    }
    *backend = &cpu->backend;
    return FR_OK;
}

// ---- Guarding a device ----------------------------------------------------------------------------------------------

static fr_status begin_guarded(fr_backend *backend, uint32_t slot, const fr_frame *frame, fr_render_stats *stats,
                               fr_error *error) {
    fr_cpu_backend *cpu = (fr_cpu_backend *)backend;
    const double start = fr_os_seconds();
    cpu->stage = (fr_stage){.frame = frame};
    FR_TRY(fr_cpu_prepare_meshes(&cpu->assets, frame) ? fr_cpu_check_overdraw(cpu, error) : FR_OUT_OF_MEMORY(error));
    stats->prepare_seconds += fr_os_seconds() - start;
    return cpu->guarded->begin(cpu->guarded, slot, frame, stats, error);
}

static fr_status finish_guarded(fr_backend *backend, uint32_t slot, fr_render_stats *stats, fr_error *error) {
    fr_backend *guarded = ((fr_cpu_backend *)backend)->guarded;
    return guarded->finish(guarded, slot, stats, error);
}

fr_status fr_cpu_guard_backend(fr_context *context, fr_backend **backend, fr_error *error) {
    fr_backend *guarded = *backend;
    const fr_status status = fr_cpu_backend_create(context, backend, error);
    if (status != FR_OK) {
        guarded->destroy(guarded);
        return status;
    }
    **backend = (fr_backend){begin_guarded, finish_guarded, destroy};
    ((fr_cpu_backend *)*backend)->guarded = guarded;
    return FR_OK;
}
