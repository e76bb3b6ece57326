// Text on a surface. The font is ASCII's, and any other character is drawn as a question mark.
#ifndef FRUSTA_VIEWER_LETTERING_H
#define FRUSTA_VIEWER_LETTERING_H

#include <SDL.h>

#define LINE_HEIGHT 12 // in the font's dots

typedef struct pen {
    SDL_Surface *surface;
    int dot_pixels;
    uint32_t rgb;
} pen;

// Draws text with its top left at (x, y), breaking it into lines of at most `width` pixels. Returns the area that it
// takes, and with no surface does only that.
SDL_Rect pen_write(pen ink, int x, int y, int width, const char *text);
void pen_fill(pen ink, SDL_Rect area);

#endif
