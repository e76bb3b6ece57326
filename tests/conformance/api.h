// The APIs that presets stand for. Their facts come from the specifications, never from a preset.
#ifndef FRUSTA_TESTS_CONFORMANCE_API_H
#define FRUSTA_TESTS_CONFORMANCE_API_H

#include "scene.h"

typedef struct api {
    const char *preset;
    void (*draw)(const struct api *self, const scene *s, targets *out);
    fr_viewport whole_target;
    bool window_y_is_up;
    float lowest_z;          // in NDC
    bool viewport_negates_y; // NDC +y goes to the window's -y
    bool front_is_clockwise; // in the picture, by default
    bool is_left_handed;     // the world of the programs that the preset is for
    bool has_no_sizes;       // lines and points are one pixel wide
    // Optional. Changes what the API cannot express, before either side draws it.
    void (*restrict_draw)(scene_draw *draw);
} api;

// Those that this build has drivers for. The list ends with one that has no preset.
extern const api apis[];

static inline fr_convention preset_of(const api *a) {
    return fr_convention_from_name(a->preset, NULL);
}

static inline fr_viewport viewport_of(const api *a, const scene_draw *draw) {
    return draw->has_viewport ? draw->viewport : a->whole_target;
}

// Opens the drivers, runs the tests, and gives the program's exit status.
int run_with_drivers(const struct CMUnitTest *tests, size_t count);

#endif
