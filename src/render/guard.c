#include "render/guard.h"

#include "base/error.h"
#include "cpu/cpu.h"

typedef struct guard {
    fr_backend backend;
    fr_context *context;
    fr_backend *device;
    fr_backend *cpu; // which only counts fragments
} guard;

static fr_status begin(fr_backend *backend, uint32_t slot, const fr_frame *frames, uint32_t count,
                       fr_render_stats *stats, fr_error *error) {
    const guard *self = (guard *)backend;
    for (uint32_t i = 0; i < count; i++) {
        if (frames[i].lens.model) {
            static const char *const names[] = {NULL, "OpenCV's distortion", "a fisheye lens",
                                                "an equirectangular lens"};
            return FR_FAIL(error, FR_ERROR_UNSUPPORTED, "Vulkan does not draw %s; the device cpu does",
                           names[frames[i].lens.model]);
        }
        FR_TRY(fr_cpu_backend_count(self->cpu, &frames[i], &stats[i], error));
    }
    return self->device->begin(self->device, slot, frames, count, stats, error);
}

static fr_status finish(fr_backend *backend, uint32_t slot, fr_render_stats *stats, fr_error *error) {
    fr_backend *device = ((guard *)backend)->device;
    return device->finish(device, slot, stats, error);
}

static uint64_t kept_ground(const fr_backend *backend, uint32_t worker) {
    const fr_backend *device = ((const guard *)backend)->device;
    return device->kept_ground(device, worker);
}

static void destroy(fr_backend *backend) {
    guard *self = (guard *)backend;
    self->device->destroy(self->device);
    self->cpu->destroy(self->cpu);
    fr_free(self->context, self);
}

fr_status fr_guard_backend(fr_context *context, fr_backend **backend, fr_error *error) {
    fr_backend *device = *backend;
    const guard fresh = {{begin, finish, destroy, kept_ground}, context, device};
    guard *made = fr_alloc_copy(context, &fresh, 1, sizeof fresh);
    const fr_status status = made ? fr_cpu_backend_create(context, &made->cpu, error) : FR_OUT_OF_MEMORY(error);
    if (status != FR_OK) {
        device->destroy(device);
        fr_free(context, made);
        return status;
    }
    *backend = &made->backend;
    return FR_OK;
}
