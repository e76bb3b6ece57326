// One of the scenes that XNA drew: a file of `key=value` lines, in which a key may repeat.
#ifndef FRUSTA_TESTS_CONFORMANCE_XNA_SCENE_H
#define FRUSTA_TESTS_CONFORMANCE_XNA_SCENE_H

#include "raster/rig.h"

typedef struct xna_scene {
    struct xna_line {
        char key[32], value[128];
        bool read;
    } lines[64];
    size_t line_count;
} xna_scene;

void xna_scene_load(const char *path, xna_scene *scene);

// Into a new FR_FORMAT_RGBA8 image, with `nudge` added to each u and v. A line that plays no part fails the test.
fr_image xna_scene_draw(xna_scene *scene, const rig *r, fr_convention convention, fr_vec2 nudge);

#endif
