#include "window.h"

#include <stdio.h>

static fr_status fail(const char *reason, fr_error *error) {
    error->status = FR_ERROR_UNSUPPORTED;
    (void)snprintf(error->message, sizeof error->message, "no window: %s. Leave out --live to write a PNG", reason);
    return error->status;
}

#ifdef EXAMPLES_HAVE_SDL2

#include <SDL.h>

#define FRAME_MILLISECONDS 16

static bool has_display(void) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    // SDL falls back on drivers that draw to nowhere.
    const char *driver = SDL_GetCurrentVideoDriver();
    return SDL_strcmp(driver, "offscreen") != 0 && SDL_strcmp(driver, "dummy") != 0 && SDL_strcmp(driver, "evdev") != 0;
}

fr_status window_open(example_window *self, const char *title, const fr_image *picture, fr_error *error) {
    if (!has_display()) {
        SDL_Quit();
        return fail("there is no display", error);
    }
    // X11 takes finished pixels as they are, where SDL would load OpenGL to copy them.
    if (SDL_strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0) {
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    self->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)picture->width,
                                    (int)picture->height, 0);
    if (!self->handle) {
        const fr_status status = fail(SDL_GetError(), error);
        SDL_Quit();
        return status;
    }
    self->opened_milliseconds = SDL_GetTicks();
    return FR_OK;
}

void window_close(example_window *self) {
    if (self->handle) {
        SDL_DestroyWindow(self->handle);
        SDL_Quit();
    }
}

static bool asked_to_close(void) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE || key == SDLK_q) {
            return true;
        }
    }
    return false;
}

bool window_show(example_window *self, const fr_image *picture, fr_error *error) {
    // A tiling window manager may have chosen another size.
    SDL_Surface *screen = SDL_GetWindowSurface(self->handle);
    if (!screen ||
        SDL_ConvertPixels(SDL_min(screen->w, (int)picture->width), SDL_min(screen->h, (int)picture->height),
                          SDL_PIXELFORMAT_RGBA32, picture->pixels, 4 * (int)picture->width, screen->format->format,
                          screen->pixels, screen->pitch) != 0 ||
        SDL_UpdateWindowSurface(self->handle) != 0) {
        fail(SDL_GetError(), error);
        return false;
    }
    const uint32_t spent = SDL_GetTicks() - self->opened_milliseconds - self->milliseconds;
    if (spent < FRAME_MILLISECONDS) {
        SDL_Delay(FRAME_MILLISECONDS - spent);
    }
    self->milliseconds = SDL_GetTicks() - self->opened_milliseconds;
    return !asked_to_close();
}

#else

fr_status window_open(example_window *self, const char *title, const fr_image *picture, fr_error *error) {
    (void)self, (void)title, (void)picture;
    return fail("this build has no SDL2", error);
}

void window_close(example_window *self) {
    (void)self;
}

bool window_show(example_window *self, const fr_image *picture, fr_error *error) {
    return window_open(self, NULL, picture, error) == FR_OK;
}

#endif
