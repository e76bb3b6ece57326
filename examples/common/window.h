// A window that shows pictures. In a build without SDL2 it fails to open, and says why.
#ifndef EXAMPLES_COMMON_WINDOW_H
#define EXAMPLES_COMMON_WINDOW_H

#include <frusta/base.h>

typedef struct example_window {
    struct SDL_Window *handle;    // NULL unless it is open
    uint32_t opened_milliseconds; // on SDL's clock
    uint32_t milliseconds;        // from then to the end of the last window_show
} example_window;

// `self` starts zeroed. The window has the picture's size.
fr_status window_open(example_window *self, const char *title, const fr_image *picture, fr_error *error);
void window_close(example_window *self);
// Keeps to about 60 frames a second. False if it failed, or if the user wants the window closed.
bool window_show(example_window *self, const fr_image *picture, fr_error *error);

#endif
