#include "window.h"

#include "cli/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHEQUER_PIXELS 16
#define ADVICE "'frusta render' makes pictures without one"

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool driver_is(const char *name) {
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

cli_exit window_connect(void) {
    const bool x11 = is_set("DISPLAY");
    const bool wayland = is_set("WAYLAND_DISPLAY");
    const bool needs_server = strcmp(SDL_GetPlatform(), "Linux") == 0;
    if (needs_server && !x11 && !wayland && !is_set("SDL_VIDEODRIVER")) {
        return CLI_FAIL(CLI_FAILED, "view: no display, as DISPLAY and WAYLAND_DISPLAY are not set; " ADVICE);
    }
    // Left to itself, SDL goes on to take over the console, or to draw where no one can see.
    if (needs_server && x11 != wayland) {
        SDL_SetHint("SDL_VIDEODRIVER", x11 ? "x11" : "wayland");
    }
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_MOUSE_DOUBLE_CLICK_RADIUS, "3"); // the default suits a finger, and would swallow nearby picks
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");        // Ctrl-C must not wait for a long load
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return CLI_FAIL(CLI_FAILED, "view: no display: %s; " ADVICE, SDL_GetError());
    }
    if (driver_is("offscreen") || driver_is("dummy")) {
        return CLI_FAIL(CLI_FAILED, "view: no display answers; " ADVICE);
    }
    if (driver_is("x11")) { // it takes pixels through shared memory, where OpenGL might be a second CPU renderer
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    return CLI_OK;
}

cli_exit window_open(SDL_Window **window, cli_size size) {
    *window = SDL_CreateWindow("Frusta", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED, (int)size.width,
                               (int)size.height, SDL_WINDOW_RESIZABLE);
    if (!*window) {
        return CLI_FAIL(CLI_FAILED, "view: cannot open a window: %s", SDL_GetError());
    }
    SDL_StopTextInput(); // or an input method would take the letters
    return CLI_OK;
}

bool window_has_input(void) {
    SDL_PumpEvents();
    return SDL_HasEvent(SDL_QUIT) || SDL_HasEvent(SDL_WINDOWEVENT) || SDL_HasEvent(SDL_KEYDOWN) ||
           SDL_HasEvents(SDL_MOUSEBUTTONDOWN, SDL_MOUSEWHEEL) || SDL_HasEvent(SDL_DROPCOMPLETE) ||
           (SDL_HasEvent(SDL_MOUSEMOTION) && SDL_GetMouseState(NULL, NULL) != 0);
}

static void paint_chequer(SDL_Surface *surface) {
    for (int y = 0; y < surface->h; y += CHEQUER_PIXELS) {
        for (int x = 0; x < surface->w; x += CHEQUER_PIXELS) {
            const Uint8 grey = (x + y) / CHEQUER_PIXELS % 2 ? 0x50 : 0x40;
            SDL_FillRect(surface, &(SDL_Rect){x, y, CHEQUER_PIXELS, CHEQUER_PIXELS},
                         SDL_MapRGB(surface->format, grey, grey, grey));
        }
    }
}

cli_exit window_paint(SDL_Window *window, const fr_image *picture, bool transparent, SDL_Surface **surface) {
    *surface = SDL_GetWindowSurface(window);
    const int width = (int)picture->width;
    SDL_Surface *source = SDL_CreateRGBSurfaceWithFormatFrom(picture->pixels, width, (int)picture->height, 32,
                                                             4 * width, SDL_PIXELFORMAT_RGBA32);
    bool painted = false;
    if (*surface && source) {
        if (transparent) {
            paint_chequer(*surface);
        }
        SDL_SetSurfaceBlendMode(source, transparent ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
        painted = SDL_BlitSurface(source, NULL, *surface, NULL) == 0;
    }
    SDL_FreeSurface(source);
    return painted ? CLI_OK : CLI_FAIL(CLI_FAILED, "view: cannot draw in the window: %s", SDL_GetError());
}

void window_set_title(SDL_Window *window, const char *path, uint32_t file_count, double frame_seconds) {
    char others[32] = "";
    if (file_count > 1) {
        (void)snprintf(others, sizeof others, " and %u more", file_count - 1);
    }
    char title[CLI_PATH_BYTES];
    (void)snprintf(title, sizeof title, "%s%s - %.1f ms - Frusta", cli_base_name(path), others, frame_seconds * 1000);
    char *text = cli_text(title, CLI_FOR_TERMINAL);
    SDL_SetWindowTitle(window, text);
    free(text);
}
