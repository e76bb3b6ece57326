#include "job.h"

#include "calibrated.h"
#include "writer.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct begun_frame {
    uint32_t frame;
    cli_totals spent;
} begun_frame;

typedef struct job {
    cli_run *run;
    cli_station *station;
    cli_render_settings settings;
    cli_recipe recipe;
    cli_clip clip;
    uint32_t posed_frame;
    fr_camera camera; // before the turntable turns it
    fr_dvec3 turntable_axis;
    fr_shot *shots; // of every frame, if --camera-out needs them and no file gave them
    cli_writer writer;
    // Frames take the sets of images in turn.
    uint32_t set_count, begun_count, finished_count;
    begun_frame begun[CLI_IMAGE_SETS];
} job;

// ---- Stations -------------------------------------------------------------------------------------------------------

static cli_exit open_renderer(cli_station *station, const cli_render_settings *settings) {
    const fr_renderer_desc desc = {.device = settings->device};
    fr_error error;
    return cli_check(fr_renderer_create(station->models.context, &desc, &station->renderer, &error), &error);
}

cli_exit cli_station_open(cli_station *station, const cli_render_settings *settings, size_t load_budget,
                          fr_context *parent) {
    *station = (cli_station){.models = {.thread_count = settings->thread_count,
                                        .strict = settings->strict,
                                        .has_pose_flag = cli_has_pose(settings),
                                        .panorama = settings->environment,
                                        .limits = settings->limits,
                                        .parent = parent,
                                        .load_budget = load_budget}};
    CLI_TRY(cli_models_start(&station->models));
    station->keeps_renderer = cli_uses_device(settings);
    return open_renderer(station, settings);
}

void cli_station_clear(cli_station *station) {
    if (!station->keeps_renderer) {
        fr_renderer_destroy(station->renderer);
        station->renderer = NULL;
    }
    fr_scene_destroy(station->models.scene);
    station->models.scene = NULL;
}

void cli_station_close(cli_station *station) {
    fr_renderer_destroy(station->renderer);
    for (int side = 0; side < CLI_IMAGE_SETS; side++) {
        cli_images_destroy(&station->images[side], station->models.context);
    }
    cli_models_close(&station->models);
    *station = (cli_station){0};
}

static cli_exit equip(cli_station *station, const cli_render_settings *settings, cli_size size, uint32_t side) {
    cli_size *made = &station->image_sizes[side];
    if (made->width != size.width || made->height != size.height) {
        *made = (cli_size){0};
        cli_images_destroy(&station->images[side], station->models.context);
        CLI_TRY(cli_images_create(&station->images[side], station->models.context, &settings->outputs, size));
        *made = size;
    }
    return station->renderer ? CLI_OK : open_renderer(station, settings);
}

void cli_totals_add(cli_totals *sum, const cli_totals *part) {
    sum->frames += part->frames;
    sum->read_seconds += part->read_seconds;
    sum->framing_seconds += part->framing_seconds;
    sum->write_seconds += part->write_seconds;
    sum->drawing.prepare_seconds += part->drawing.prepare_seconds;
    sum->drawing.geometry_seconds += part->drawing.geometry_seconds;
    sum->drawing.tile_seconds += part->drawing.tile_seconds;
    sum->drawing.triangles += part->drawing.triangles;
    sum->drawing.triangles_drawn += part->drawing.triangles_drawn;
}

// ---- One frame ------------------------------------------------------------------------------------------------------

static fr_shot shot_of_frame(const job *self, uint32_t frame) {
    const cli_render_settings *settings = &self->settings;
    if (settings->camera_file) {
        return settings->shots.shots[frame];
    }
    const double angle = cli_radians(360.0 * frame / cli_frame_count(settings));
    const bool turns = frame > 0 && settings->turntable_frames > 0;
    fr_shot shot = {turns ? fr_camera_turn(&self->camera, self->turntable_axis, angle) : self->camera,
                    settings->size.width, settings->size.height};
    cli_apply_calibration(settings, &shot.camera);
    return shot;
}

// An animation may move a file's own camera.
static cli_exit pose_frame(job *self, uint32_t frame) {
    if (frame == self->posed_frame || self->clip.frame_count == 1) {
        return CLI_OK;
    }
    self->posed_frame = frame;
    fr_scene *scene = self->station->models.scene;
    const double start = cli_seconds();
    CLI_TRY(cli_clip_pose(&self->clip, scene, frame));
    self->station->totals.drawing.prepare_seconds += cli_seconds() - start;
    return self->settings.camera ? cli_file_camera(&self->settings, scene, &self->camera) : CLI_OK;
}

static cli_exit begin_frame(job *self, uint32_t frame) {
    cli_station *station = self->station;
    const uint32_t side = self->begun_count % self->set_count;
    CLI_TRY(pose_frame(self, frame));
    const fr_shot shot = shot_of_frame(self, frame);
    CLI_TRY(equip(station, &self->settings, (cli_size){shot.width, shot.height}, side));
    self->begun[side] = (begun_frame){frame, {.frames = 1}};
    fr_render_desc desc = cli_describe_picture(&self->settings, &station->models, shot.camera, &station->images[side]);
    desc.stats = &self->begun[side].spent.drawing;
    fr_error error;
    CLI_TRY(cli_check_camera(&self->settings, fr_render_begin(station->renderer, station->models.scene, &desc, &error),
                             &error));
    self->begun_count++;
    return CLI_OK;
}

static cli_exit finish_frame(job *self) {
    cli_station *station = self->station;
    const uint32_t side = self->finished_count++ % self->set_count;
    char subject[32];
    (void)snprintf(subject, sizeof subject, "frame %u: ", self->begun[side].frame);
    station->models.subject = self->settings.camera_file ? subject : NULL;
    fr_error error;
    const fr_status status = fr_render_finish(station->renderer, &error);
    station->models.subject = NULL;
    CLI_TRY(cli_check(status, &error));
    cli_totals_add(&station->totals, &self->begun[side].spent);
    CLI_TRY(cli_models_check_warnings(&station->models));
    return cli_writer_save(&self->writer, &station->images[side], self->begun[side].frame);
}

// ---- All frames -----------------------------------------------------------------------------------------------------

static bool is_done(const job *self, uint32_t frame) {
    return self->settings.skip_existing && cli_recipe_has_made(&self->recipe, &self->settings.outputs, frame);
}

static bool is_all_done(const job *self) {
    uint32_t frame = 0;
    while (frame < cli_frame_count(&self->settings) && is_done(self, frame)) {
        frame++;
    }
    return frame == cli_frame_count(&self->settings);
}

// A model that named no file still names none, so it need not be opened.
static bool is_all_done_unread(job *self) {
    if (is_all_done(self)) {
        return true;
    }
    if (!self->settings.skip_existing || !self->recipe.inputs ||
        !cli_frame_exists(&self->settings.outputs, cli_frame_count(&self->settings) - 1)) {
        return false;
    }
    cli_models_list_mentions(&self->station->models, &self->settings.arguments);
    self->recipe.mentions = self->station->models.mentions.digest;
    return is_all_done(self);
}

static cli_exit draw_frames(job *self) {
    const uint32_t ahead = cli_uses_device(&self->settings); // frames that are drawn before the last is finished
    self->set_count = 1 + ahead + self->writer.overlaps;
    cli_work work = {.unit = "frame", .total = cli_frame_count(&self->settings), .start_seconds = cli_seconds()};
    for (; work.done < work.total; work.done++) {
        const uint32_t frame = work.done;
        if (is_done(self, frame)) {
            work.skipped++;
            continue;
        }
        cli_progress(&work);
        CLI_TRY(cli_has_images(&self->settings.outputs) ? begin_frame(self, frame)
                                                        : cli_writer_save(&self->writer, NULL, frame));
        CLI_TRY(self->begun_count - self->finished_count > ahead ? finish_frame(self) : CLI_OK);
    }
    CLI_TRY(self->begun_count > self->finished_count ? finish_frame(self) : CLI_OK);
    cli_progress_clear();
    return CLI_OK;
}

// All at the start, so that the file is whole whichever frames are skipped.
static cli_exit list_shots(job *self, fr_shot_list *list) {
    const cli_render_settings *settings = &self->settings;
    *list = (fr_shot_list){settings->shots.shots, cli_frame_count(settings), self->turntable_axis};
    if (settings->camera_file || !settings->outputs.patterns[CLI_CAMERAS]) {
        return CLI_OK;
    }
    // The context does not count this block, so it has a limit of its own.
    if (list->count * sizeof(fr_shot) > fr_context_limits(self->station->models.context).memory / 2) {
        fr_error error = {.status = FR_ERROR_MEMORY, .field = "limits.memory"};
        (void)snprintf(error.message, sizeof error.message,
                       "--camera-out: %u cameras take over half the limit on memory; raise --max-memory", list->count);
        return CLI_FAIL_WITH(CLI_FAILED, &error);
    }
    list->shots = self->shots = calloc(list->count, sizeof(fr_shot));
    if (!list->shots) {
        return CLI_FAIL(CLI_FAILED, "out of memory");
    }
    for (uint32_t frame = 0; frame < list->count; frame++) {
        CLI_TRY(cli_models_check_clock(&self->station->models));
        CLI_TRY(settings->camera ? pose_frame(self, frame) : CLI_OK);
        list->shots[frame] = shot_of_frame(self, frame);
    }
    return CLI_OK;
}

static json_t *bounds_of(const fr_scene *scene) {
    const fr_scene_summary summary = fr_scene_summarize(scene);
    const fr_dvec3 low = summary.bounds_min;
    const fr_dvec3 high = summary.bounds_max;
    return json_pack("{s[fff]s[fff]}", "min", low.x, low.y, low.z, "max", high.x, high.y, high.z);
}

static cli_exit check_replaceable(job *self, cli_channel channel, const char *path) {
    fr_error error;
    if (self->settings.outputs.is_default && fr_image_may_replace(path, &error) != FR_OK) {
        return CLI_FAIL(CLI_FAILED, "%s; name the picture with -o", error.message);
    }
    cli_models *models = &self->station->models;
    CLI_TRY(cli_mentions_spare(&models->mentions, cli_output_flag(channel), path));
    const cli_outputs *outputs = &self->settings.outputs;
    if (outputs->is_default && cli_mentions_would_find(&models->mentions, outputs->model, path)) {
        return CLI_FAIL(CLI_FAILED, "%s: would be taken for a file that the model names; name the picture with -o",
                        path);
    }
    if (self->run->spared.settings->arguments.file_count == self->settings.arguments.file_count) {
        return CLI_OK;
    }
    const double start = cli_seconds();
    const cli_exit status = cli_spared_check(&self->run->spared, cli_output_flag(channel), path);
    models->deadline = models->deadline + (cli_seconds() - start); // the time went on other inputs
    return status;
}

// All of them, before any is written.
static cli_exit check_outputs(job *self) {
    const cli_outputs *outputs = &self->settings.outputs;
    for (uint32_t frame = 0; frame < cli_frame_count(&self->settings); frame++) {
        CLI_TRY(cli_models_check_clock(&self->station->models));
        const bool is_written = !is_done(self, frame);
        for (cli_channel channel = 0; is_written && channel < CLI_CHANNEL_COUNT; channel++) {
            if (cli_frame_has_output(outputs, channel, frame) &&
                (frame == 0 || !cli_output_is_stream(outputs->patterns[channel]))) {
                char path[PATH_MAX];
                CLI_TRY(cli_output_path(outputs, channel, frame, path));
                CLI_TRY(check_replaceable(self, channel, path));
            }
        }
    }
    return CLI_OK;
}

static cli_exit read_scene(job *self, cli_outcome *outcome) {
    cli_models *models = &self->station->models;
    fr_scene_destroy(models->scene);
    models->scene = NULL;
    const double start = cli_seconds();
    const cli_exit status = cli_models_replace(models, &self->settings.arguments);
    const char *report = self->settings.outputs.report;
    self->recipe.mentions = models->mentions.digest;
    if (!self->recipe.inputs) {
        cli_spared_add(&self->run->spared, &models->mentions);
    }
    CLI_TRY(status);
    const cli_exit spares_report = report ? cli_mentions_spare(&models->mentions, "--report", report) : CLI_OK;
    outcome->reads_report = spares_report != CLI_OK;
    CLI_TRY(spares_report);
    self->station->totals.read_seconds += cli_seconds() - start;
    outcome->bounds = report ? bounds_of(models->scene) : NULL;
    CLI_TRY(cli_clip_choose(&self->settings, models->scene, &self->clip));
    if (self->settings.fps.given) {
        self->settings.clip_frames = self->clip.frame_count;
        CLI_TRY(cli_render_settings_settle_outputs(&self->settings, cli_frame_count(&self->settings), models));
    }
    return check_outputs(self);
}

static cli_exit run_job(job *self, cli_outcome *outcome) {
    const bool model_counts_frames =
        self->settings.fps.given && !self->settings.turntable_frames && !self->settings.camera_file;
    outcome->skipped = !model_counts_frames && is_all_done_unread(self);
    if (!outcome->skipped) {
        CLI_TRY(read_scene(self, outcome));
        outcome->skipped = model_counts_frames && is_all_done(self);
    }
    if (outcome->skipped) {
        outcome->frames_in_place = cli_frame_count(&self->settings);
        return CLI_OK;
    }
    cli_station *station = self->station;
    const double start = cli_seconds();
    CLI_TRY(cli_fit_size_to_camera(&self->settings, station->models.scene));
    CLI_TRY(self->settings.camera_file
                ? CLI_OK
                : cli_place_camera(&self->settings, &self->clip, station->models.scene, &self->camera));
    self->turntable_axis = cli_world_up(&self->settings, station->models.scene);
    fr_shot_list shots;
    CLI_TRY(list_shots(self, &shots));
    station->totals.framing_seconds += cli_seconds() - start;

    cli_exit status = cli_writer_start(&self->writer, &self->settings, &station->models, &self->recipe, shots);
    status = cli_writer_finish(&self->writer, status == CLI_OK ? draw_frames(self) : status);
    if (self->begun_count > self->finished_count) {
        (void)fr_render_finish(station->renderer, NULL); // which a failure left
    }
    station->totals.write_seconds += self->writer.seconds;
    outcome->frames_in_place = self->writer.frames_in_place;
    return status;
}

void cli_job_run(cli_run *run, cli_station *station, const cli_render_settings *settings, cli_outcome *outcome) {
    job self = {run, station, *settings, cli_recipe_for(&run->record, &settings->arguments)};
    self.settings.outputs.model = settings->arguments.files[0];
    *outcome = (cli_outcome){
        .transcript = {.silent = settings->each, .input = CLI_EVERY_INPUT, .lines = json_array()},
        .outputs = self.settings.outputs,
    };
    cli_transcribe(&outcome->transcript);
    outcome->status = run_job(&self, outcome);
    cli_transcribe(NULL);
    free(self.shots);
}

void cli_outcome_release(cli_outcome *outcome) {
    json_decref(outcome->transcript.lines);
    json_decref(outcome->bounds);
    *outcome = (cli_outcome){0};
}
