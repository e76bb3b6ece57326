// One scene's frames: the pose and the camera of each.
#ifndef FRUSTA_CLI_SEQUENCE_H
#define FRUSTA_CLI_SEQUENCE_H

#include "clip.h"
#include "collisions.h"
#include "lane.h"
#include "record.h"

typedef struct cli_sequence {
    cli_lane *lane;
    cli_guard *guard;
    cli_render_settings settings;
    cli_recipe recipe;
    cli_clip clip;

    uint32_t posed_frame;
    fr_camera camera;   // before the turntable turns it
    fr_shot_list shots; // of every frame, if a file gave them or --camera-out needs them; its `up` is always set
    uint32_t frames_in_place;
} cli_sequence;

// Whether --skip-existing leaves the frame out.
bool cli_sequence_skips(const cli_sequence *sequence, uint32_t frame);

// Frames the lane's scene, which must be posed for the first frame. Release the sequence even on failure.
cli_exit cli_sequence_place_cameras(cli_sequence *sequence);
void cli_sequence_release(cli_sequence *sequence);

cli_exit cli_sequence_pose(cli_sequence *sequence, uint32_t frame);
// The scene must be posed for that frame.
fr_shot cli_sequence_shot(const cli_sequence *sequence, uint32_t frame);

// In frames/pipeline.c. The cameras must be placed, and the lane have its renderer. A failure keeps the frames before
// it.
cli_exit cli_render_frames(cli_sequence *sequence);

#endif
