// Encoding drawn frames on any thread, and putting their files in place in order.
#ifndef FRUSTA_CLI_FRAMES_SAVE_H
#define FRUSTA_CLI_FRAMES_SAVE_H

#include "ring.h"

void cli_frame_hold_interrupts(slot *from, bool holds);
void cli_frame_encode(const pipeline *self, slot *from);
cli_exit cli_frames_commit(fr_save_group *group);
void cli_frames_stamp(const pipeline *self, uint32_t first, uint32_t end);
cli_exit cli_frame_put_in_place(pipeline *self, slot *from);
cli_exit cli_frames_open_movie(pipeline *self);

#endif
