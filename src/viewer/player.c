#include "player.h"

#include <math.h>

#define FRAMED_POSES 49
#define TICKS_A_SECOND 10000

double player_seconds(const player *self) {
    return round(self->clock * TICKS_A_SECOND) / TICKS_A_SECOND;
}

static double duration_of(const player *self, const fr_scene *scene) {
    return fr_scene_animation(scene, self->animation).duration;
}

static void pose(player *self, fr_scene *scene) {
    self->playing &= duration_of(self, scene) > 0;
    (void)fr_scene_pose(scene, self->animation, player_seconds(self), NULL);
}

static void play(player *self, fr_scene *scene, uint32_t animation) {
    *self =
        (player){.animation = animation < fr_scene_animation_count(scene) ? animation : FR_REST_POSE, .playing = true};
    pose(self, scene);
}

cli_exit player_start(player *self, const cli_render_settings *settings, fr_scene *scene) {
    cli_clip clip;
    CLI_TRY(cli_clip_choose(settings, scene, &clip));
    play(self, scene, clip.animation == FR_REST_POSE ? 0 : clip.animation);
    if (settings->time.given) {
        *self = (player){.animation = clip.animation, .clock = fmin(clip.start, duration_of(self, scene) + 1)};
        pose(self, scene);
    }
    return CLI_OK;
}

void player_resume(player *self, fr_scene *scene) {
    if (self->animation < fr_scene_animation_count(scene)) {
        pose(self, scene);
    } else {
        play(self, scene, 0);
    }
}

void player_next(player *self, fr_scene *scene) {
    play(self, scene, self->animation == FR_REST_POSE ? 0 : self->animation + 1);
}

void player_advance(player *self, fr_scene *scene, double seconds) {
    const double duration = duration_of(self, scene);
    if (duration > 0) {
        self->clock = fmod(fmod(self->clock + seconds, duration) + duration, duration);
    }
    pose(self, scene);
}

cli_clip player_clip(const player *self, const fr_scene *scene) {
    if (!self->playing) {
        return (cli_clip){self->animation, player_seconds(self), .fps = 1, .frame_count = 1};
    }
    return (cli_clip){self->animation, .fps = (FRAMED_POSES - 1) / duration_of(self, scene),
                      .frame_count = FRAMED_POSES};
}
