// The ways to draw a scene. Opening is false if the driver will not start; after that, an error fails the test.
// The drivers stay open to the end: unloading Mesa would orphan its globals, which LeakSanitizer would then report.
#ifndef FRUSTA_TESTS_CONFORMANCE_DRIVERS_H
#define FRUSTA_TESTS_CONFORMANCE_DRIVERS_H

#include "conformance/api.h"

// Opens those of `apis`, and gives the name of one that will not start, or NULL.
const char *open_drivers(void);

// Draws on every instruction set that the CPU has, and asserts that they give the same bytes.
void frusta_draw(fr_convention convention, const scene *s, targets *out);

bool opengl_open(void);
void opengl_draw(const api *a, const scene *s, targets *out);

bool vulkan_open(void);
void vulkan_draw(const api *a, const scene *s, targets *out);

void direct3d_restrict(scene_draw *draw);
void direct3d_draw(const api *a, const scene *s, targets *out);

static inline bool is_textured(const scene_draw *draw) {
    return draw->vertices[0].shading == SHADE_TEXTURE;
}

#endif
