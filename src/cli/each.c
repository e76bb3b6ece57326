// Small files are drawn side by side, each by one thread from reading to saving, at a station of that lane's own. Large
// ones take turns at the wide station, which has all the threads. So memory is that of one large file and a small one
// for each lane, and all of it counts against the wide station's limit. Outcomes are announced in the order of the
// inputs.
#include "each.h"

#include "field_flags.h"
#include "interrupt.h"
#include "limit_flags.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#define LARGE_FILE_BYTES ((uint64_t)16 << 20)
#define LANE_LOAD_BUDGET ((size_t)128 << 20)  // a file that needs more turns out to be large
#define LEAST_LANE_BYTES ((uint64_t)32 << 20) // of the limit on memory, for each lane that there is
#define DEVICE_LANES 4                        // each opens the device for itself, and a driver allows only so many
#define WINDOW 1024                           // how far the lanes may run ahead of an unfinished job

typedef struct slot {
    bool finished;
    cli_outcome outcome;
} slot;

typedef struct lane {
    struct batch *batch;
    cli_thread thread;
    cli_monitor lock; // over the station
    cli_station station;
    bool is_open, cannot_open;
    cli_totals totals; // of the stations that it has closed
} lane;

typedef struct batch {
    cli_run *run;
    const cli_render_settings *settings;
    lane *lanes;
    uint32_t lane_count;
    bool has_lanes;       // or else there is one, with no station
    uint64_t lane_memory; // together they have half the limit, and a job that needs more than its share is large

    cli_monitor wide_lock;
    cli_station *wide;

    cli_monitor lock; // over the rest; it wakes those who wait for the window to move
    uint32_t started, announced, failed;
    slot *slots; // job i's is i % WINDOW
    cli_work work;
    cli_report *report;
    bool report_failed; // which stops the batch
} batch;

// ---- Outcomes -------------------------------------------------------------------------------------------------------

// With the input's path before each line that does not start with it.
static void say_transcript(const cli_transcript *transcript, const char *path) {
    json_t *name = cli_json_text(path); // as the transcript spells it
    cli_line line;
    for (size_t i = 0; name && (line = cli_transcript_line(transcript, i)).text; i++) {
        const bool named =
            cli_starts_with(line.text, json_string_value(name)) && line.text[json_string_length(name)] == ':';
        (line.is_warning ? cli_warn : cli_say)("%s%s%s", named ? "" : path, named ? "" : ": ", line.text);
    }
    json_decref(name);
}

static cli_arguments input_of_job(const batch *self, uint32_t job) {
    return (cli_arguments){.files = self->settings->arguments.files + job, .file_count = 1};
}

static void announce_finished(batch *self) {
    for (slot *next = NULL; (next = &self->slots[self->announced % WINDOW])->finished; self->announced++) {
        const cli_arguments input = input_of_job(self, self->announced);
        say_transcript(&next->outcome.transcript, input.files[0]);
        self->report_failed = self->report_failed || cli_report_add(self->report, &next->outcome, &input) != CLI_OK;
        self->failed += next->outcome.status != CLI_OK;
        cli_outcome_release(&next->outcome);
        next->finished = false;
    }
    cli_monitor_wake_all(&self->lock);
}

static void finish_job(batch *self, uint32_t job, const cli_outcome *outcome) {
    cli_monitor_enter(&self->lock);
    self->slots[job % WINDOW] = (slot){true, *outcome};
    self->work.done++;
    self->work.skipped += outcome->skipped;
    announce_finished(self);
    cli_progress(&self->work);
    cli_monitor_leave(&self->lock);
}

// ---- Lanes ----------------------------------------------------------------------------------------------------------

static bool take_job(batch *self, uint32_t *job) {
    cli_monitor_enter(&self->lock);
    while (self->started - self->announced == WINDOW) {
        cli_monitor_wait(&self->lock);
    }
    const bool any = self->started < self->work.total && !self->report_failed;
    *job = self->started;
    self->started += any;
    cli_monitor_leave(&self->lock);
    return any;
}

// A pipe is not: its size is unknown, and it cannot be read again.
static bool looks_small(const char *path) {
    return !cli_is_read_once(path) && cli_os_look_at(path).size < LARGE_FILE_BYTES;
}

static bool ran_out_of_memory(const cli_outcome *outcome) {
    return outcome->status != CLI_OK && cli_is_field(outcome->transcript.field, "limits.memory");
}

static void close_station(lane *own) {
    cli_totals_add(&own->totals, &own->station.totals);
    cli_station_close(&own->station);
    own->is_open = false;
}

// The wide station has said all that opening one can say, and can do this one's work if it fails.
static bool open_station(const batch *self, lane *own) {
    if (!own->is_open && !own->cannot_open) {
        cli_transcribe(&(cli_transcript){.silent = true});
        cli_render_settings share = *self->settings;
        share.thread_count = 1;
        share.limits.library.memory = self->lane_memory;
        own->is_open = cli_station_open(&own->station, &share, LANE_LOAD_BUDGET, self->wide->models.context) == CLI_OK;
        own->cannot_open = !own->is_open;
        cli_transcribe(NULL);
    }
    if (own->cannot_open) {
        close_station(own);
    }
    return own->is_open;
}

// False if the job turns out to be large.
static bool run_in_lane(const batch *self, lane *own, const cli_render_settings *settings, cli_outcome *outcome) {
    cli_monitor_enter(&own->lock);
    bool fits = open_station(self, own);
    if (fits) {
        own->station.models.over_budget = false;
        cli_job_run(self->run, &own->station, settings, outcome);
        fits = !own->station.models.over_budget && !ran_out_of_memory(outcome);
        if (!fits) {
            cli_outcome_release(outcome);
            cli_station_clear(&own->station);
        }
    }
    cli_monitor_leave(&own->lock);
    return fits;
}

// With all the memory, so that whether a file fits does not depend on what the lanes happen to be drawing.
static void run_alone(const batch *self, const cli_render_settings *settings, cli_outcome *outcome) {
    for (uint32_t i = 0; i < self->lane_count; i++) {
        cli_monitor_enter(&self->lanes[i].lock);
        close_station(&self->lanes[i]);
    }
    cli_job_run(self->run, self->wide, settings, outcome);
    cli_station_clear(self->wide);
    for (uint32_t i = 0; i < self->lane_count; i++) {
        cli_monitor_leave(&self->lanes[i].lock);
    }
}

static void run_job(batch *self, lane *own, uint32_t job, cli_outcome *outcome) {
    cli_render_settings settings = *self->settings;
    settings.arguments.files += job;
    settings.arguments.file_count = 1;
    settings.outputs.index = job;
    const char *path = settings.arguments.files[0];
    if (self->has_lanes && looks_small(path) && run_in_lane(self, own, &settings, outcome)) {
        return;
    }
    cli_monitor_enter(&self->wide_lock);
    cli_job_run(self->run, self->wide, &settings, outcome);
    cli_station_clear(self->wide);
    if (self->has_lanes && ran_out_of_memory(outcome) && !cli_is_read_once(path)) {
        cli_outcome_release(outcome);
        run_alone(self, &settings, outcome);
    }
    cli_monitor_leave(&self->wide_lock);
}

static void *run_lane(void *argument) {
    lane *own = argument;
    batch *self = own->batch;
    cli_transcribe(NULL);
    for (uint32_t job = 0; take_job(self, &job);) {
        cli_outcome outcome;
        run_job(self, own, job, &outcome);
        while (cli_interrupt_pending()) {
            // The job was cut short, not bad, and the last lane to clean up ends the program.
            cli_os_wait_for_interrupt();
        }
        finish_job(self, job, &outcome);
    }
    return NULL;
}

// Standard output takes frames in order, and each lane has its own copy of the environment.
static bool suits_lanes(const cli_render_settings *settings) {
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        if (settings->outputs.patterns[channel] && cli_output_is_standard(settings->outputs.patterns[channel])) {
            return false;
        }
    }
    return !settings->environment || looks_small(settings->environment);
}

static void run_lanes(batch *self) {
    cli_monitor_init(&self->wide_lock);
    cli_monitor_init(&self->lock);
    for (uint32_t i = 0; i < self->lane_count; i++) {
        self->lanes[i].batch = self;
        cli_monitor_init(&self->lanes[i].lock);
    }
    uint32_t started = 1;
    while (started < self->lane_count &&
           cli_thread_start(&self->lanes[started].thread, run_lane, &self->lanes[started])) {
        started++;
    }
    (void)run_lane(&self->lanes[0]);
    while (started > 1) {
        cli_thread_join(self->lanes[--started].thread);
    }
    for (lane *own = self->lanes; own < self->lanes + self->lane_count; own++) {
        close_station(own);
        cli_totals_add(&self->wide->totals, &own->totals);
        cli_monitor_destroy(&own->lock);
    }
    cli_monitor_destroy(&self->lock);
    cli_monitor_destroy(&self->wide_lock);
}

cli_exit cli_render_each(cli_run *run, cli_station *station, const cli_render_settings *settings, cli_report *report) {
    const uint32_t file_count = settings->arguments.file_count;
    const uint32_t thread_count = fr_context_thread_count(station->models.context);
    const uint64_t memory = fr_context_limits(station->models.context).memory;
    const uint64_t most_lanes = cli_uses_device(settings) ? DEVICE_LANES : 2 + memory / LEAST_LANE_BYTES;
    const bool has_lanes = file_count >= 2 * thread_count && suits_lanes(settings); // fewer would leave lanes idle
    const uint32_t lane_count = !has_lanes ? 1 : thread_count < most_lanes ? thread_count : (uint32_t)most_lanes;
    batch self = {
        .run = run,
        .settings = settings,
        .lanes = calloc(lane_count, sizeof(lane)),
        .lane_count = lane_count,
        .has_lanes = has_lanes,
        .lane_memory = memory / 2 / lane_count + 1,
        .wide = station,
        .slots = calloc(WINDOW, sizeof(slot)),
        .work = {.unit = "file", .total = file_count, .start_seconds = cli_seconds()},
        .report = report,
    };
    const bool has_memory = self.lanes && self.slots;
    if (has_memory) {
        run_lanes(&self);
    }
    free(self.lanes);
    free(self.slots);
    cli_progress_clear();
    if (!has_memory) {
        return CLI_FAIL(CLI_FAILED, "out of memory");
    }
    return self.failed > 0 || self.report_failed ? CLI_FAILED : CLI_OK;
}
