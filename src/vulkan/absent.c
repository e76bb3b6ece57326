// What stands for the back end in a build that leaves it out.
#include "base/error.h"
#include "vulkan/backend.h"

#define ABSENT "this build of Frusta has no Vulkan back end"

fr_status fr_vulkan_backend_create(fr_context *context, uint32_t number, fr_backend **backend, fr_error *error) {
    (void)context, (void)number, (void)backend;
    return FR_FAIL(error, FR_ERROR_UNSUPPORTED, ABSENT);
}

fr_status fr_vulkan_list(fr_context *context, fr_vulkan_offer offers[FR_VULKAN_MAX_OFFERS], uint32_t *count,
                         fr_error *error) {
    (void)context, (void)offers;
    *count = 0;
    return FR_FAIL(error, FR_ERROR_UNSUPPORTED, ABSENT);
}
