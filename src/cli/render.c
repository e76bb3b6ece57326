// frusta render
#include "commands.h"

#include "frusta/io.h"
#include "interrupt.h"
#include "models.h"
#include "picture.h"

#include <inttypes.h>
#include <stdio.h>

static const cli_render_command command = {
    .introduction = "Usage: frusta render FILE... [options]\n\n"
                    "Draws glTF, OBJ, STL and PLY files as one scene. - reads standard input.\n"
                    "FRUSTA_ISA=portable|avx2|avx512 in the environment chooses the instruction set.\n",
    .examples = "  frusta render part.stl\n"
                "  frusta render part.stl --view top --ortho auto --background transparent -o top.png\n"
                "  frusta render scan.ply --eye -1,2,3 --target 0,0,0 --fov 45 --depth depth.npy\n"
                "  frusta render toy.obj --environment park.hdr --sky --exposure 1 -o toy.webp\n"
                "  frusta render fox.glb --animation Run --fps 30 -o 'run-{frame}.png'\n"
                "  frusta render toy.obj --turntable 36 -o 'toy-{frame}.png'\n"
                "  frusta render toy.obj --turntable 120 --size 1280x720 -o - --format raw |\n"
                "      ffmpeg -f rawvideo -pixel_format rgba -video_size 1280x720 -i - toy.mp4\n",
    .default_size = {1024, 1024},
};

// Over all the frames.
typedef struct totals {
    double read_seconds, framing_seconds, write_seconds;
    fr_render_stats drawing;
} totals;

typedef struct job {
    cli_render_settings *settings;
    cli_models models;
    cli_clip clip;
    fr_camera camera; // before the turntable turns it
    fr_dvec3 turntable_axis;
    fr_renderer *renderer;
    cli_images images;
    fr_save_group *files;
    totals totals;
} job;

// ---- One frame ------------------------------------------------------------------------------------------------------

static fr_camera camera_of_frame(const job *self, uint32_t frame) {
    const double angle = cli_radians(360.0 * frame / cli_frame_count(self->settings));
    const bool turns = frame > 0 && self->settings->turntable_frames > 0;
    return turns ? fr_camera_turn(&self->camera, self->turntable_axis, angle) : self->camera;
}

// An animation may move a file's own camera.
static cli_exit pose_frame(job *self, uint32_t frame) {
    if (frame == 0 || self->clip.frame_count == 1) {
        return CLI_OK;
    }
    const double start = cli_seconds();
    CLI_TRY(cli_clip_pose(&self->clip, self->models.scene, frame));
    self->totals.drawing.prepare_seconds += cli_seconds() - start;
    return self->settings->camera ? cli_file_camera(self->settings, self->models.scene, &self->camera) : CLI_OK;
}

static cli_exit draw_frame(job *self, uint32_t frame) {
    fr_render_stats stats = {0};
    fr_render_desc desc =
        cli_describe_picture(self->settings, &self->models, camera_of_frame(self, frame), &self->images);
    desc.stats = &stats;
    fr_error error;
    CLI_TRY(cli_check(fr_render(self->renderer, self->models.scene, &desc, &error), &error));
    fr_render_stats *sum = &self->totals.drawing;
    sum->prepare_seconds += stats.prepare_seconds;
    sum->geometry_seconds += stats.geometry_seconds;
    sum->tile_seconds += stats.tile_seconds;
    sum->triangles += stats.triangles;
    sum->triangles_drawn += stats.triangles_drawn;
    return cli_models_check_warnings(&self->models);
}

static cli_exit save_outputs(job *self, uint32_t frame, bool streams) {
    const cli_outputs *outputs = &self->settings->outputs;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        if (!outputs->patterns[channel] || cli_output_is_stream(outputs->patterns[channel]) != streams) {
            continue;
        }
        if (!streams) {
            cli_interrupt_hold();
        }
        char path[PATH_MAX];
        CLI_TRY(cli_output_path(outputs, channel, frame, path));
        const fr_save_desc desc = {.file = outputs->files[channel], .group = self->files};
        fr_error error;
        CLI_TRY(cli_check(fr_image_save(self->models.context, &self->images.channels[channel], path, &desc, &error),
                          &error));
    }
    return CLI_OK;
}

// A frame's files appear together. Under --strict they wait for the last frame, since any may yet warn.
static cli_exit save_frame(job *self, uint32_t frame) {
    CLI_TRY(save_outputs(self, frame, false));
    CLI_TRY(save_outputs(self, frame, true)); // last, because a stream cannot be taken back
    if (cli_interrupt_pending()) {
        return CLI_FAILED;
    }
    if (!self->settings->strict || frame + 1 == cli_frame_count(self->settings)) {
        fr_error error;
        CLI_TRY(cli_check(fr_save_group_commit(self->files, &error), &error));
        cli_interrupt_release();
    }
    return CLI_OK;
}

// ---- The command ----------------------------------------------------------------------------------------------------

static cli_exit create_resources(job *self) {
    fr_context *context = self->models.context;
    fr_error error;
    CLI_TRY(cli_check(fr_renderer_create(context, NULL, &self->renderer, &error), &error));
    CLI_TRY(cli_images_create(&self->images, context, self->settings));
    return cli_check(fr_save_group_create(context, &self->files, &error), &error);
}

static void destroy_job(job *self) {
    fr_save_group_destroy(self->files);
    cli_images_destroy(&self->images, self->models.context);
    fr_renderer_destroy(self->renderer);
    cli_models_close(&self->models);
}

static void print_stats(const job *self, double total_seconds) {
    const totals *sum = &self->totals;
    const uint32_t frames = cli_frame_count(self->settings);
    (void)fprintf(stderr, "isa        %s\nthreads    %" PRIu32 "\nframes     %" PRIu32 "\n",
                  fr_context_isa(self->models.context), fr_context_thread_count(self->models.context), frames);
    (void)fprintf(stderr, "triangles  %" PRIu64 "\ndrawn      %" PRIu64 "\n", sum->drawing.triangles / frames,
                  sum->drawing.triangles_drawn / frames);
    const struct {
        const char *name;
        double seconds;
    } stages[] = {
        {"read", sum->read_seconds},
        {"framing", sum->framing_seconds},
        {"prepare", sum->drawing.prepare_seconds},
        {"geometry", sum->drawing.geometry_seconds},
        {"tiles", sum->drawing.tile_seconds},
        {"write", sum->write_seconds},
        {"total", total_seconds},
    };
    for (size_t i = 0; i < sizeof stages / sizeof stages[0]; i++) {
        (void)fprintf(stderr, "%-10s %.2f ms\n", stages[i].name, stages[i].seconds * 1000);
    }
}

static cli_exit draw_frames(job *self) {
    const uint32_t frames = cli_frame_count(self->settings);
    const double start = cli_seconds();
    for (uint32_t frame = 0; frame < frames; frame++) {
        cli_progress("frame", frame, frames, start);
        CLI_TRY(pose_frame(self, frame));
        CLI_TRY(draw_frame(self, frame));
        const double drawn = cli_seconds();
        CLI_TRY(save_frame(self, frame));
        self->totals.write_seconds += cli_seconds() - drawn;
    }
    cli_progress_clear();
    return CLI_OK;
}

static cli_exit run(job *self) {
    const double start = cli_seconds();
    CLI_TRY(cli_models_open(&self->models, &self->settings->arguments));
    const double loaded = cli_seconds();
    self->totals.read_seconds = loaded - start;
    CLI_TRY(cli_clip_choose(self->settings, self->models.scene, &self->clip));
    if (self->settings->fps.given) {
        self->settings->clip_frames = self->clip.frame_count;
        CLI_TRY(cli_render_settings_settle_outputs(self->settings, cli_frame_count(self->settings)));
    }
    CLI_TRY(cli_place_camera(self->settings, &self->clip, self->models.scene, &self->camera));
    self->turntable_axis = cli_world_up(self->settings, self->models.scene);
    self->totals.framing_seconds = cli_seconds() - loaded;
    CLI_TRY(create_resources(self));
    CLI_TRY(draw_frames(self));
    if (self->settings->stats) {
        print_stats(self, cli_seconds() - start);
    }
    return CLI_OK;
}

cli_exit cli_render(int argc, char **argv) {
    cli_render_settings settings;
    CLI_TRY(cli_render_settings_parse(&command, argc, argv, &settings));
    if (settings.arguments.helped) {
        return CLI_OK;
    }
    CLI_TRY(cli_render_settings_settle_outputs(&settings, cli_frame_count(&settings)));
    job self = {
        .settings = &settings,
        .models = {.thread_count = settings.thread_count, .strict = settings.strict, .panorama = settings.environment}};
    const cli_exit status = run(&self);
    destroy_job(&self);
    cli_interrupt_release();
    return status;
}
