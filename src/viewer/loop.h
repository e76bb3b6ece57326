// When to draw, and when to sleep.
#ifndef FRUSTA_VIEWER_LOOP_H
#define FRUSTA_VIEWER_LOOP_H

#include "stage.h"

// Until the user quits.
cli_exit loop_run(stage *set, SDL_Window *window);

#endif
