// What is written over the picture.
#ifndef FRUSTA_VIEWER_OVERLAY_H
#define FRUSTA_VIEWER_OVERLAY_H

#include "cli/console.h"
#include "rig.h"

#include <SDL.h>

#define OVERLAY_LINE_BYTES 512

// From the bottom of the window up.
typedef enum overlay_line {
    LINE_NOTICE, // goes by itself
    LINE_PICK,
    LINE_LEGEND,
    LINE_PROBLEM,
    LINE_COUNT,
} overlay_line;

typedef struct overlay {
    char lines[LINE_COUNT][OVERLAY_LINE_BYTES];
    double notice_ends_at;
    fr_dvec3 picked_point; // marked while LINE_PICK is there
    bool help;
    bool changed; // since it was drawn
} overlay;

void overlay_write(overlay *self, overlay_line line, const char *format, ...) CLI_PRINTF(3);
void overlay_erase(overlay *self, overlay_line line);
void overlay_dismiss(overlay *self); // all but the legend

// Erases a notice whose time is up. Returns when there is next something to do, or infinity.
double overlay_expire(overlay *self, double now);
void overlay_draw(overlay *self, SDL_Surface *surface, const camera_rig *rig);

#endif
