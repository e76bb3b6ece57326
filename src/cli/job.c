#include "job.h"

#include "frame_checks.h"
#include "sequence.h"

static bool is_all_done(const cli_sequence *self) {
    uint32_t frame = 0;
    while (frame < cli_frame_count(&self->settings) && cli_sequence_skips(self, frame)) {
        frame++;
    }
    return frame == cli_frame_count(&self->settings);
}

// A model that named no file still names none, so it need not be opened.
static bool is_all_done_unread(cli_sequence *self) {
    if (is_all_done(self)) {
        return true;
    }
    if (!self->settings.skip_existing || !self->recipe.inputs ||
        !cli_recipe_has_made(NULL, &self->settings.outputs, cli_frame_count(&self->settings) - 1)) {
        return false;
    }
    cli_models_list_mentions(&self->lane->models, &self->settings.arguments);
    self->recipe.mentions = self->lane->models.mentions.digest;
    return is_all_done(self);
}

static json_t *bounds_of(const fr_scene *scene) {
    const fr_scene_summary summary = fr_scene_summarize(scene);
    const fr_dvec3 low = summary.bounds_min;
    const fr_dvec3 high = summary.bounds_max;
    return json_pack("{s[fff]s[fff]}", "min", low.x, low.y, low.z, "max", high.x, high.y, high.z);
}

static bool has_every_input(const cli_sequence *self) {
    return self->guard->settings->arguments.file_count == self->settings.arguments.file_count;
}

static cli_exit check_replaceable(cli_sequence *self, cli_channel channel, const char *path) {
    fr_error error;
    if (self->settings.outputs.is_default && fr_image_may_replace(path, &error) != FR_OK) {
        return CLI_FAIL(CLI_FAILED, "%s; name the picture with -o", error.message);
    }
    cli_models *models = &self->lane->models;
    CLI_TRY(cli_mentions_spare(&models->mentions, cli_output_flag(channel), path));
    const cli_outputs *outputs = &self->settings.outputs;
    if (outputs->is_default && cli_mentions_would_find(&models->mentions, outputs->model, path)) {
        return CLI_FAIL(CLI_FAILED, "%s: would be taken for a file that the model names; name the picture with -o",
                        path);
    }
    if (has_every_input(self)) {
        return CLI_OK;
    }
    const double start = cli_seconds();
    const cli_exit status = cli_guard_check(self->guard, cli_output_flag(channel), path);
    models->deadline = models->deadline + (cli_seconds() - start); // the time went on other inputs
    return status;
}

static cli_exit check_outputs(void *user, uint32_t first, uint32_t end) {
    cli_sequence *self = user;
    const cli_outputs *outputs = &self->settings.outputs;
    for (uint32_t frame = first; frame < end; frame++) {
        CLI_TRY(cli_models_check_clock(&self->lane->models));
        const bool is_written = outputs->is_movie || !cli_sequence_skips(self, frame);
        for (cli_channel channel = 0; is_written && channel < CLI_CHANNEL_COUNT; channel++) {
            if (cli_frame_has_output(outputs, channel, frame) &&
                (frame == 0 || !cli_output_is_stream(outputs->patterns[channel]))) {
                char path[CLI_PATH_BYTES];
                CLI_TRY(cli_output_path(outputs, channel, frame, path));
                CLI_TRY(check_replaceable(self, channel, path));
            }
        }
    }
    return CLI_OK;
}

static cli_exit read_scene(cli_sequence *self, cli_outcome *outcome) {
    cli_models *models = &self->lane->models;
    fr_scene_destroy(models->scene);
    models->scene = NULL;
    const double start = cli_seconds();
    const cli_exit status = cli_models_replace(models, &self->settings.arguments);
    const char *report = self->settings.outputs.report;
    self->recipe.mentions = models->mentions.digest;
    if (!self->recipe.inputs) {
        cli_guard_add(self->guard, &models->mentions);
    }
    CLI_TRY(status);
    const cli_exit spares_report = report ? cli_mentions_spare(&models->mentions, "--report", report) : CLI_OK;
    outcome->reads_report = spares_report != CLI_OK;
    CLI_TRY(spares_report);
    self->lane->totals.read_seconds += cli_seconds() - start;
    outcome->bounds = report ? bounds_of(models->scene) : NULL;
    CLI_TRY(cli_clip_choose(&self->settings, models->scene, &self->clip));
    if (self->settings.fps.given) {
        self->settings.clip_frames = self->clip.frame_count;
        CLI_TRY(cli_settle_outputs(&self->settings, cli_frame_count(&self->settings), models->context, models));
    }
    // All of them, before any is written. A batch's threads have files of their own to see to.
    return cli_check_frames(has_every_input(self) ? models->context : NULL, check_outputs, self, 0,
                            cli_frame_count(&self->settings));
}

static cli_exit run_job(cli_sequence *self, cli_outcome *outcome) {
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
    self->settings.skip_existing &= !self->settings.outputs.is_movie; // which needs every frame
    cli_lane *lane = self->lane;
    const double start = cli_seconds();
    CLI_TRY(cli_sequence_place_cameras(self));
    lane->totals.framing_seconds += cli_seconds() - start;
    cli_exit status = cli_lane_need_renderer(lane);
    outcome->lacks_device = status != CLI_OK && cli_uses_device(&self->settings);
    status = status == CLI_OK ? cli_render_frames(self) : status;
    outcome->frames_in_place = self->frames_in_place;
    return status;
}

void cli_job_run(cli_run *run, cli_lane *lane, const cli_render_settings *settings, cli_outcome *outcome) {
    cli_sequence sequence = {lane, &run->guard, *settings, cli_recipe_for(&run->record, &settings->arguments)};
    sequence.settings.outputs.model = settings->arguments.files[0];
    *outcome = (cli_outcome){
        .transcript = {.silent = settings->each,
                       .input = CLI_EVERY_INPUT,
                       .lines = json_array(),
                       .models = &lane->models},
        .outputs = sequence.settings.outputs,
    };
    cli_transcript *outer = cli_transcribe(&outcome->transcript);
    outcome->status = run_job(&sequence, outcome);
    (void)cli_transcribe(outer);
    cli_sequence_release(&sequence);
}

void cli_outcome_release(cli_outcome *outcome) {
    json_decref(outcome->transcript.lines);
    json_decref(outcome->bounds);
    *outcome = (cli_outcome){0};
}
