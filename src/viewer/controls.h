// What the mouse and the keys do. The help in overlay.c lists them.
#ifndef FRUSTA_VIEWER_CONTROLS_H
#define FRUSTA_VIEWER_CONTROLS_H

#include "stage.h"

typedef enum gesture {
    GESTURE_NONE,
    GESTURE_CLICK, // becomes an orbit if the mouse goes on to move
    GESTURE_ORBIT,
    GESTURE_PAN,
    GESTURE_LOOK,
} gesture;

// Starts zeroed.
typedef struct controls {
    gesture gesture;
    Uint8 button;                 // that began it
    SDL_Point cursor, dragged_to; // in pixels
    fr_dvec3 anchor;              // the point under the cursor, which a pan or a zoom holds there
    bool anchored;                // that is still so, and the next notch of the wheel need not look again
    bool shift;
    unsigned flight_held, flight_tapped; // a bit for each key; one released within a frame still counts for it
    file_list dropped;
    bool quit;
} controls;

void controls_handle(controls *self, stage *set, const SDL_Event *event);
// Whether the picture changes with time alone, and that change.
bool controls_in_motion(const controls *self, const stage *set);
void controls_advance(controls *self, stage *set, double seconds);

#endif
