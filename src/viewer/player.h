// Playing the scene's animations.
#ifndef FRUSTA_VIEWER_PLAYER_H
#define FRUSTA_VIEWER_PLAYER_H

#include "cli/clip.h"

typedef struct player {
    uint32_t animation; // or FR_REST_POSE
    double clock;       // seconds into it
    bool playing;
} player;

// Plays the animation that --animation names, or else the first; --time pauses it there.
cli_exit player_start(player *self, const cli_render_settings *settings, fr_scene *scene);
// Goes on with the same animation in a scene that was read again, or else with its first.
void player_resume(player *self, fr_scene *scene);
// After the last animation comes the rest pose.
void player_next(player *self, fr_scene *scene);
// Forward or back, round and round.
void player_advance(player *self, fr_scene *scene, double seconds);

// The time of the pose: the clock, rounded so that a few digits print it exactly.
double player_seconds(const player *self);
// What a camera should keep in view: the whole animation while it plays, and otherwise the pose.
cli_clip player_clip(const player *self, const fr_scene *scene);

#endif
