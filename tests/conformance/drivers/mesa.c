// The APIs of a build for Linux.
#include "drivers.h"

#include <stdlib.h>

const api apis[] = {
    {"opengl", opengl_draw, {0, 0, WIDTH, HEIGHT, 0, 1}, .window_y_is_up = true, .lowest_z = -1},
    {"vulkan", vulkan_draw, {0, 0, WIDTH, HEIGHT, 0, 1}},
    {"vulkan-flipped", vulkan_draw, {0, HEIGHT, WIDTH, -HEIGHT, 0, 1}},
    {0},
};

// Lavapipe leaks a few blocks of its own. It never calls Frusta, so this hides none of ours.
// NOLINTBEGIN(bugprone-reserved-identifier): LeakSanitizer chooses the name
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libvulkan_lvp.so";
}
// NOLINTEND(bugprone-reserved-identifier)

// The software drivers whatever GPU there is, and no cache in the user's home.
static void choose_drivers(void) {
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", MESA_EGL_VENDOR, 1);
    unsetenv("MESA_LOADER_DRIVER_OVERRIDE");
    setenv("LIBGL_ALWAYS_SOFTWARE", "true", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    unsetenv("VK_ICD_FILENAMES");
    unsetenv("VK_DRIVER_FILES");
    setenv("VK_LOADER_DRIVERS_SELECT", "*lvp*", 1);
    setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

const char *open_drivers(void) {
    choose_drivers();
    return !opengl_open() ? "OpenGL on llvmpipe" : !vulkan_open() ? "Vulkan on lavapipe" : NULL;
}
