// frusta render
#include "commands.h"

#include "frusta/io.h"
#include "frusta/render.h"
#include "interrupt.h"
#include "models.h"
#include "render_settings.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// Over all the frames.
typedef struct totals {
    double read_seconds, framing_seconds, write_seconds;
    fr_render_stats drawing;
} totals;

typedef struct job {
    const cli_render_settings *settings;
    cli_models models;
    fr_camera camera; // of the first frame
    fr_dvec3 turntable_axis;
    fr_renderer *renderer;
    fr_image images[CLI_CHANNEL_COUNT]; // zeroed for the outputs not asked for
    fr_save_group *files;
    totals totals;
} job;

// ---- The camera -----------------------------------------------------------------------------------------------------

static double radians(double degrees) {
    return degrees / 180 * M_PI;
}

static cli_exit place_camera(job *self) {
    const cli_render_settings *settings = self->settings;
    const fr_framing_desc framing = {
        .view = settings->view.view,
        .azimuth = radians(settings->view.azimuth_degrees),
        .elevation = radians(settings->view.elevation_degrees),
        .eye = settings->eye.given ? &settings->eye.value : NULL,
        .target = settings->target.given ? &settings->target.value : NULL,
        .up = settings->up.value,
        .aspect = (double)settings->size.width / settings->size.height,
        .fov_y = radians(settings->fov_degrees.value),
        .orthographic = settings->ortho_height.given,
        .ortho_height = settings->ortho_height.value,
        .has_margin = settings->margin.given,
        .margin = settings->margin.value,
        .turntable = settings->turntable_frames > 0,
    };
    fr_error error;
    CLI_TRY(cli_check(fr_camera_framing(self->models.scene, &framing, &self->camera, &error), &error));
    self->camera.near_distance = settings->near_distance.value;
    self->camera.far_distance = settings->far_distance.value;
    // Not the camera's own `up`, which is another direction when it looks straight down.
    self->turntable_axis = settings->up.given ? settings->up.value : fr_scene_summarize(self->models.scene).up;
    return CLI_OK;
}

static fr_camera camera_of_frame(const job *self, uint32_t frame) {
    const double angle = radians(360.0 * frame / cli_frame_count(self->settings));
    return frame == 0 ? self->camera : fr_camera_turn(&self->camera, self->turntable_axis, angle);
}

// ---- One frame ------------------------------------------------------------------------------------------------------

static const fr_image *image_if_wanted(const job *self, cli_channel channel) {
    return self->images[channel].pixels ? &self->images[channel] : NULL;
}

static cli_exit draw_frame(job *self, uint32_t frame) {
    const cli_render_settings *settings = self->settings;
    fr_render_stats stats = {0};
    const fr_render_desc desc = {
        .camera = camera_of_frame(self, frame),
        .color = image_if_wanted(self, CLI_COLOR),
        .depth = image_if_wanted(self, CLI_DEPTH),
        .shading = (fr_shading)settings->shading,
        .culling = (fr_culling)settings->culling,
        .samples = settings->samples,
        .default_color = settings->color.rgb,
        .background = settings->background.rgb,
        .transparent_background = settings->background.transparent,
        .wireframe = settings->wireframe,
        .point_size = (float)settings->point_size.value,
        .stats = &stats,
    };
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
        CLI_TRY(cli_check(fr_image_save(self->models.context, &self->images[channel], path, &desc, &error), &error));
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

static fr_status create_resources(job *self, fr_error *error) {
    fr_context *context = self->models.context;
    const cli_size size = self->settings->size;
    fr_status status = fr_renderer_create(context, NULL, &self->renderer, error);
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT && status == FR_OK; channel++) {
        if (self->settings->outputs.patterns[channel]) {
            status = fr_image_create(context, size.width, size.height, cli_output_pixel_format(channel),
                                     &self->images[channel], error);
        }
    }
    return status == FR_OK ? fr_save_group_create(context, &self->files, error) : status;
}

static void destroy_job(job *self) {
    fr_save_group_destroy(self->files);
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        fr_image_destroy(self->models.context, &self->images[channel]);
    }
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
    CLI_TRY(place_camera(self));
    self->totals.framing_seconds = cli_seconds() - loaded;
    fr_error error;
    CLI_TRY(cli_check(create_resources(self, &error), &error));
    CLI_TRY(draw_frames(self));
    if (self->settings->stats) {
        print_stats(self, cli_seconds() - start);
    }
    return CLI_OK;
}

cli_exit cli_render(int argc, char **argv) {
    cli_render_settings settings;
    CLI_TRY(cli_render_settings_parse(argc, argv, &settings));
    if (settings.arguments.helped) {
        return CLI_OK;
    }
    job self = {.settings = &settings, .models = {.thread_count = settings.thread_count, .strict = settings.strict}};
    const cli_exit status = run(&self);
    destroy_job(&self);
    cli_interrupt_release();
    return status;
}
