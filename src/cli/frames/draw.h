// Drawing frames into their slots: side by side, which may not succeed, or in turn as their tasks start.
#ifndef FRUSTA_CLI_FRAMES_DRAW_H
#define FRUSTA_CLI_FRAMES_DRAW_H

#include "ring.h"

bool cli_frames_prepare(pipeline *self);
void cli_frame_try(const pipeline *self, uint32_t frame, uint32_t lane);
void cli_frames_draw_task(void *user, size_t task);

#endif
