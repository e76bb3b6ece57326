// A scene and some frames that use every physical feature between them, the same on every machine.
#ifndef FRUSTA_TESTS_SUPPORT_SHOWROOM_H
#define FRUSTA_TESTS_SUPPORT_SHOWROOM_H

#include "frusta/render.h"
#include "support/stage.h"

#define SHOWROOM_FRAMES 4

typedef struct showroom {
    stage *set;
    fr_environment *environment;
    fr_render_desc frames[SHOWROOM_FRAMES];
} showroom;

showroom showroom_create(fr_context_desc desc);
void showroom_destroy(showroom *room);

#endif
