// The back end that draws a frame on a Vulkan device.
#ifndef FRUSTA_VULKAN_BACKEND_H
#define FRUSTA_VULKAN_BACKEND_H

#include "frame/backend.h"

#define FR_VULKAN_BEST UINT32_MAX

// `number` is a device's place in the list, or FR_VULKAN_BEST.
fr_status fr_vulkan_backend_create(fr_context *context, uint32_t number, fr_backend **backend, fr_error *error);

typedef struct fr_vulkan_offer {
    char name[256];
    const char *kind;
    const char *problem; // why it cannot be used, or NULL
    bool best;
} fr_vulkan_offer;

#define FR_VULKAN_MAX_OFFERS 32

// Lists at least one device, or fails.
fr_status fr_vulkan_list(fr_context *context, fr_vulkan_offer offers[FR_VULKAN_MAX_OFFERS], uint32_t *count,
                         fr_error *error);

#endif
