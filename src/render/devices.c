// Devices by their names.
#include "base/error.h"
#include "cpu/cpu.h"
#include "frusta/render.h"
#include "render/guard.h"
#include "render/renderer.h"
#include "vulkan/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NUMBERED "vulkan:"

static fr_status create_vulkan(fr_context *context, uint32_t number, fr_backend **backend, fr_error *error) {
    FR_TRY(fr_vulkan_backend_create(context, number, backend, error));
    return fr_guard_backend(context, backend, error);
}

fr_status fr_backend_create(fr_context *context, const char *device, fr_backend **backend, fr_error *error) {
    if (!device || strcmp(device, "cpu") == 0) {
        return fr_cpu_backend_create(context, backend, error);
    }
    if (strcmp(device, "vulkan") == 0) {
        return create_vulkan(context, FR_VULKAN_BEST, backend, error);
    }
    const char *number = strncmp(device, NUMBERED, strlen(NUMBERED)) == 0 ? device + strlen(NUMBERED) : "";
    const size_t digits = strspn(number, "0123456789");
    if (digits == 0 || digits > 9 || number[digits]) {
        return FR_FAIL(error, FR_ERROR_ARGUMENT, "device is '%s', but must be cpu, vulkan or vulkan:N", device);
    }
    return create_vulkan(context, (uint32_t)strtoul(number, NULL, 10), backend, error);
}

fr_status fr_context_list_devices(fr_context *context, fr_device_callback *on_device, void *user, fr_error *error) {
    FR_REQUIRE(error, context);
    FR_REQUIRE(error, on_device);
    on_device(user, &(fr_device_info){.device = "cpu", .name = "Frusta's own rasterizer", .kind = "software"});
    fr_vulkan_offer offers[FR_VULKAN_MAX_OFFERS];
    uint32_t count = 0;
    FR_TRY(fr_vulkan_list(context, offers, &count, error));
    for (uint32_t i = 0; i < count; i++) {
        char device[32];
        (void)snprintf(device, sizeof device, NUMBERED "%u", i);
        on_device(user, &(fr_device_info){device, offers[i].name, offers[i].kind, offers[i].problem, offers[i].best});
    }
    return FR_OK;
}
