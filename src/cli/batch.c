// Each file is a task, and threads that have no file help with the others'. A group of tasks has one large file at
// most, so memory is that of one large file and a small one for each lane. Outcomes are announced in the files' order.
#include "batch.h"

#include "interrupt.h"
#include "text.h"

#include <stdlib.h>

#define LARGE_FILE_BYTES ((uint64_t)16 << 20)
#define LEAST_LANE_BYTES ((uint64_t)32 << 20) // of the limit on memory, for each lane that there is
#define AMPLE_LANE_BYTES ((uint64_t)1 << 30)
#define KEPT_LANE_BYTES (64 << 20)
#define DEVICE_LANES 4 // each opens the device for itself, and a driver allows only so many

typedef struct batch {
    cli_run *run;
    const cli_render_settings *settings;
    cli_report *report;
    cli_lane *lanes;
    uint32_t lane_count;
    uint32_t usable_lanes;  // one, once a lane has failed to open the device
    cli_outcome **outcomes; // of each file, from when it has run until it is announced

    // The group that is running.
    uint32_t first;
    uint32_t width; // how many of its files may run at once

    cli_work work; // counts the files that have been announced
    bool has_failure, is_stopped;
} batch;

static cli_arguments input_of(const batch *self, size_t file) {
    return (cli_arguments){.files = self->settings->arguments.files + file, .file_count = 1};
}

static bool is_large(const char *path) {
    return cli_os_look_at(path).size >= LARGE_FILE_BYTES;
}

// ---- One file -------------------------------------------------------------------------------------------------------

static void run_file(void *user, size_t task, uint32_t lane_number) {
    batch *self = user;
    const size_t file = self->first + task;
    if (self->outcomes[file] || cli_interrupt_pending() || !(self->outcomes[file] = malloc(sizeof(cli_outcome)))) {
        return;
    }
    cli_render_settings settings = *self->settings;
    settings.arguments.files += file;
    settings.arguments.file_count = 1;
    settings.outputs.index = (uint32_t)file;
    cli_lane *lane = &self->lanes[lane_number];
    lane->thread_share = fr_context_thread_count(lane->models.context) / self->width;
    cli_job_run(self->run, lane, &settings, self->outcomes[file]);
    if (!cli_uses_device(self->settings)) { // a device is slow to open, and to compile its pipelines
        cli_lane_close_renderer(lane);
    }
    fr_scene_destroy(lane->models.scene);
    lane->models.scene = NULL;
}

static void forget_outcome(batch *self, size_t file) {
    if (self->outcomes[file]) {
        cli_outcome_release(self->outcomes[file]);
        free(self->outcomes[file]);
        self->outcomes[file] = NULL;
    }
}

// With the input's path before each line that does not start with it.
static void say_transcript(const cli_transcript *transcript, const char *path) {
    json_t *name = cli_json_text(path); // as the transcript spells it
    cli_line line;
    for (size_t i = 0; name && (line = cli_transcript_line(transcript, i)).text; i++) {
        const bool named =
            cli_starts_with(line.text, json_string_value(name)) && line.text[json_string_length(name)] == ':';
        cli_tell(line.is_warning, "%s%s%s", named ? "" : path, named ? "" : ": ", line.text);
    }
    json_decref(name);
}

// False if the batch cannot go on.
static bool announce(batch *self) {
    const cli_outcome *outcome = self->outcomes[self->work.done];
    const cli_arguments input = input_of(self, self->work.done);
    cli_transcript *outer = cli_transcribe(NULL);
    if (cli_interrupt_pending()) { // the job was cut short, and is not bad
        self->is_stopped = true;
    } else if (!outcome) {
        cli_say("out of memory");
        self->is_stopped = true;
    } else {
        say_transcript(&outcome->transcript, input.files[0]);
        self->is_stopped = cli_report_add(self->report, outcome, &input) != CLI_OK;
        self->has_failure |= outcome->status != CLI_OK;
        self->work.skipped += outcome->skipped;
        forget_outcome(self, self->work.done++);
        cli_progress(&self->work);
    }
    (void)cli_transcribe(outer);
    return !self->is_stopped;
}

// Stops the group at a file that may have failed only because of the other lanes. A pipe cannot be read again.
static bool finish_file(void *user, size_t task) {
    batch *self = user;
    const size_t file = self->first + task;
    const cli_outcome *outcome = self->outcomes[file];
    const bool was_crowded = outcome && (outcome->transcript.cause == FR_ERROR_MEMORY || outcome->lacks_device);
    if (was_crowded && self->lane_count > 1 && !cli_is_read_once(input_of(self, file).files[0])) {
        return false;
    }
    return announce(self);
}

// ---- All files ------------------------------------------------------------------------------------------------------

// With all the memory, so that whether a file fits does not depend on what is drawn beside it.
static void run_next_alone(batch *self) {
    for (uint32_t i = 1; i < self->lane_count; i++) {
        cli_lane_close_renderer(&self->lanes[i]);
    }
    self->first = self->work.done;
    self->width = 1;
    self->usable_lanes = self->outcomes[self->first]->lacks_device ? 1 : self->usable_lanes;
    forget_outcome(self, self->first);
    run_file(self, 0, 0);
    (void)announce(self);
}

static void run_files_up_to(batch *self, uint32_t end) {
    while (self->work.done < end && !self->is_stopped) {
        const uint32_t count = end - self->work.done;
        self->first = self->work.done;
        self->width = count < self->usable_lanes ? count : self->usable_lanes;
        const fr_tasks_desc files = {count, run_file, finish_file, self, self->width};
        if (fr_context_run_tasks(self->lanes[0].models.context, &files) < count && !self->is_stopped) {
            run_next_alone(self);
        }
    }
}

// Standard output takes frames in order, and each lane's renderer has its own copy of the environment.
static uint32_t count_lanes(const cli_render_settings *settings, const fr_context *context) {
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        if (settings->outputs.patterns[channel] && cli_output_is_standard(settings->outputs.patterns[channel])) {
            return 1;
        }
    }
    if (settings->environment && (is_large(settings->environment) || cli_is_read_once(settings->environment))) {
        return 1;
    }
    const uint32_t thread_count = fr_context_thread_count(context);
    const uint32_t device_lanes = settings->arguments.file_count < 2 * thread_count ? 1 : DEVICE_LANES; // slow to open
    const uint64_t most =
        cli_uses_device(settings) ? device_lanes : 2 + fr_context_limits(context).memory / LEAST_LANE_BYTES;
    return thread_count < most ? thread_count : (uint32_t)most;
}

cli_exit cli_render_batch(cli_run *run, cli_lane *lane, const cli_render_settings *settings, cli_report *report) {
    const uint32_t file_count = settings->arguments.file_count;
    const uint32_t lane_count = count_lanes(settings, lane->models.context);
    batch self = {
        .run = run,
        .settings = settings,
        .report = report,
        .lanes = calloc(lane_count, sizeof(cli_lane)),
        .lane_count = lane_count,
        .usable_lanes = lane_count,
        .outcomes = (cli_outcome **)calloc(file_count, sizeof(cli_outcome *)),
        .work = {.unit = "file", .total = file_count, .start_seconds = cli_seconds()},
    };
    if (!self.lanes || !self.outcomes) {
        free(self.lanes);
        free((void *)self.outcomes);
        return CLI_OUT_OF_MEMORY;
    }
    const bool is_tight = fr_context_limits(lane->models.context).memory / lane_count < AMPLE_LANE_BYTES;
    // Or each file would fault in again the pages that the last one freed, which takes a third as long as drawing it.
    // The limit does not count what is kept, so that must be a small share of it.
    if (!is_tight) {
        cli_os_keep_freed_memory(KEPT_LANE_BYTES);
    }
    for (uint32_t i = 0; i < lane_count; i++) {
        self.lanes[i] = (cli_lane){cli_models_borrow(&lane->models), settings->device, lane->renderer};
        lane->renderer = NULL; // the first takes it over
    }
    // A pipe cannot be read again if its neighbours leave it no memory, so under a tight limit it has none.
    for (uint32_t end = 1; end <= file_count && !self.is_stopped; end++) {
        const char *const *next = (const char *const *)settings->arguments.files + end;
        if (end == file_count || is_large(*next) ||
            (is_tight && (cli_is_read_once(next[-1]) || cli_is_read_once(*next)))) {
            run_files_up_to(&self, end);
        }
    }
    cli_progress_clear();
    for (uint32_t i = 0; i < lane_count; i++) {
        cli_totals_add(&lane->totals, &self.lanes[i].totals);
        cli_lane_close(&self.lanes[i]);
    }
    for (uint32_t file = self.work.done; file < file_count; file++) {
        forget_outcome(&self, file);
    }
    free(self.lanes);
    free((void *)self.outcomes);
    return self.has_failure || self.is_stopped ? CLI_FAILED : CLI_OK;
}
