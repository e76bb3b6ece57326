// Drawing a sequence's frames and saving them.
#ifndef FRUSTA_CLI_FRAMES_H
#define FRUSTA_CLI_FRAMES_H

#include "sequence.h"

// The cameras must be placed, and the lane have its renderer. A failure keeps the frames before it.
cli_exit cli_render_frames(cli_sequence *sequence);

#endif
