// What the pipeline's examples share: their options, and a loop whose frames go to a PNG or to a window.
//
//     example app = example_start(argc, argv, &desc);
//     while (example_next_frame(&app)) {
//         // draw the moment `app.seconds` into `app.picture`
//     }
//     return example_finish(&app);
//
// Frusta writes an fr_error only on failure. So every call can be given `&app.error`: a failure ends the loop, and
// example_finish reports it.
#ifndef EXAMPLES_COMMON_EXAMPLE_H
#define EXAMPLES_COMMON_EXAMPLE_H

#include "options.h"
#include "window.h"

#include <frusta/raster.h>

typedef struct example_desc {
    const char *name, *summary;
    const example_option *options; // its own, beside those that all have
    uint32_t width, height;        // unless --size says otherwise
    fr_format format;              // FR_FORMAT_RGBA8_SRGB or FR_FORMAT_RGBA8
    float seconds;                 // the PNG's moment, unless --time says otherwise
} example_desc;

typedef struct example {
    fr_context *context;
    fr_rasterizer *rasterizer;
    fr_image picture;
    float aspect;     // the picture's width over its height
    uint32_t samples; // for each pixel
    fr_error error;

    float seconds;  // the moment to draw
    uint32_t frame; // how many were drawn before it
    // Set this if a frame builds on the one before. A PNG is then the last of a run from time 0, at 30 frames a second.
    bool needs_history;

    // The loop's own.
    const char *name, *output;
    float final_seconds;
    bool drawing;
    example_window window;
} example;

// Exits after --help, with status 2 after a wrong option, and with 1 if there is nothing to draw with.
example example_start(int argc, char **argv, const example_desc *desc);
// Shows or saves the frame just drawn, and says whether to draw another.
bool example_next_frame(example *app);
// Frees what example_start made, reports any error, and returns the exit status.
int example_finish(example *app);

#endif
