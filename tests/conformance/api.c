#include "api.h"

#include "drivers/drivers.h"

#include <stdio.h>
#include <stdlib.h>

const api apis[3] = {
    {"opengl", opengl_draw, {0, 0, WIDTH, HEIGHT, 0, 1}, .window_y_is_up = true, .lowest_z = -1},
    {"vulkan", vulkan_draw, {0, 0, WIDTH, HEIGHT, 0, 1}},
    {"vulkan-flipped", vulkan_draw, {0, HEIGHT, WIDTH, -HEIGHT, 0, 1}},
};

// The software drivers whatever GPU there is, and no cache in the user's home.
static void choose_drivers(void) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "true", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("VK_LOADER_DRIVERS_SELECT", "*lvp*", 1);
    setenv("NODEVICE_SELECT", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

int run_with_drivers(const struct CMUnitTest *tests, size_t count) {
    choose_drivers();
    const char *missing = !opengl_open() ? "OpenGL on llvmpipe" : !vulkan_open() ? "Vulkan on lavapipe" : NULL;
    if (missing) {
        const char *ci = getenv("CI");
        (void)fprintf(stderr, "%s will not start\n", missing);
        return ci && strcmp(ci, "true") == 0 ? EXIT_FAILURE : 77;
    }
    frusta_open();
    const int failures = _cmocka_run_group_tests("conformance", tests, count, NULL, NULL);
    frusta_close();
    vulkan_close();
    opengl_close();
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
