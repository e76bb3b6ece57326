// Three ways to draw a scene. Opening is false if the driver will not start; after that, an error fails the test.
#ifndef FRUSTA_TESTS_CONFORMANCE_DRIVERS_H
#define FRUSTA_TESTS_CONFORMANCE_DRIVERS_H

#include "conformance/api.h"

void frusta_open(void);
void frusta_draw(fr_convention convention, const scene *s, targets *out);
void frusta_close(void);

bool opengl_open(void);
void opengl_draw(const api *a, const scene *s, targets *out);
void opengl_close(void);

bool vulkan_open(void);
void vulkan_draw(const api *a, const scene *s, targets *out);
void vulkan_close(void);

static inline bool is_textured(const scene_draw *draw) {
    return draw->vertices[0].shading == SHADE_TEXTURE;
}

#endif
