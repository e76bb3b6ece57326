// The inputs and each job's first frame go in a hash table, in which every output is looked for. Later frames differ
// from the first only by their numbers, so they need no room of their own.
#include "collisions.h"

#include "digest.h"
#include "frame_checks.h"
#include "text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COLMAP_FILES 10
#define OTHER_INPUTS (3 + COLMAP_FILES) // with the panorama, the list of files and the cameras

// ---- Files ----------------------------------------------------------------------------------------------------------

// What tells one file from another, however their paths are spelled: the nearest thing on the path that exists, and the
// rest of the path.
typedef struct identity {
    cli_file_facts facts;
    char rest[CLI_PATH_BYTES];
} identity;

static void identify(const char *path, FILE *dash, identity *file) {
    file->facts = strcmp(path, "-") == 0 ? cli_os_look_at_open(dash) : cli_os_look_at(path);
    size_t length = strlen(path);
    while (file->facts.kind == CLI_NO_FILE && length > 0) {
        length = cli_folder_length(path, length - 1);
        char folder[CLI_PATH_BYTES];
        (void)snprintf(folder, sizeof folder, "%.*s.", (int)length, path);
        file->facts = cli_os_look_at(folder);
    }
    (void)snprintf(file->rest, sizeof file->rest, "%s", path + length);
    cli_os_fold_path(file->rest);
}

static bool same_file(const identity *a, const identity *b) {
    return a->facts.volume == b->facts.volume && a->facts.number == b->facts.number && strcmp(a->rest, b->rest) == 0;
}

// Never 0.
static uint32_t hash_of(const identity *file) {
    const uint64_t digest = cli_digest_number(cli_digest_text(CLI_EMPTY_DIGEST, file->rest), file->facts.number);
    return (uint32_t)(digest >> 32) | 1;
}

// ---- Their uses -----------------------------------------------------------------------------------------------------

// The roles beside the channels.
enum {
    MODEL = CLI_CHANNEL_COUNT,
    OTHER_INPUT,
    REPORT,
};

// Small, since a batch has many: its path is worked out again when a hash matches.
typedef struct file_use {
    uint32_t hash; // 0 in a free slot
    uint32_t role;
    uint32_t index; // of the input, or of the job
} file_use;

typedef struct table {
    const cli_render_settings *settings;
    const cli_models *clock;
    uint32_t job;                           // whose frames are being claimed
    const char *other_inputs[OTHER_INPUTS]; // any may be NULL
    file_use *slots;
    size_t slot_count;
} table;

static bool is_input(file_use use) {
    return use.role == MODEL || use.role == OTHER_INPUT;
}

static const char *flag_of(file_use use) {
    return use.role == REPORT ? "--report" : cli_output_flag((cli_channel)use.role);
}

// The path that one of a COLMAP model's files would have, given the model's folder or a file in it.
static void find_colmap_path(const char *model, uint32_t file, char path[CLI_PATH_BYTES]) {
    static const char *const stems[COLMAP_FILES / 2] = {"cameras", "images", "frames", "rigs", "points3D"};
    const bool is_folder = cli_os_look_at(model).kind == CLI_FOLDER;
    const int length = is_folder ? (int)strlen(model) : (int)(cli_base_name(model) - model);
    (void)snprintf(path, CLI_PATH_BYTES, "%.*s%s%s.%s", length, model, is_folder ? "/" : "", stems[file / 2],
                   file % 2 ? "bin" : "txt");
}

static cli_exit find_path(const table *self, file_use use, uint32_t frame, char path[CLI_PATH_BYTES]) {
    const cli_render_settings *settings = self->settings;
    if (use.role < CLI_CHANNEL_COUNT) {
        cli_outputs outputs = settings->outputs;
        outputs.model = settings->arguments.files[use.index];
        outputs.index += use.index;
        return cli_output_path(&outputs, (cli_channel)use.role, frame, path);
    }
    (void)snprintf(path, CLI_PATH_BYTES, "%s",
                   use.role == MODEL    ? settings->arguments.files[use.index]
                   : use.role == REPORT ? settings->outputs.report
                                        : self->other_inputs[use.index]);
    return CLI_OK;
}

static cli_exit refuse(char **models, file_use use, const char *path, file_use earlier, const char *earlier_path) {
    if (is_input(earlier)) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s %s: would overwrite the input %s", flag_of(use), path, earlier_path);
    }
    const char *place = cli_output_is_standard(path) ? "standard output" : path;
    if (earlier.role != REPORT && earlier.index != use.index) {
        return CLI_FAIL(CLI_BAD_USAGE,
                        "%s and %s would both write to %s; " CLI_PATH_MARK " or " CLI_INDEX_MARK
                        " in the path tells them apart",
                        models[earlier.index], models[use.index], place);
    }
    return CLI_FAIL(CLI_BAD_USAGE, "%s and %s both write to %s", flag_of(earlier), flag_of(use), place);
}

static cli_exit claim(table *self, file_use use, uint32_t frame) {
    char path[CLI_PATH_BYTES];
    CLI_TRY(find_path(self, use, frame, path));
    identity file;
    identify(path, is_input(use) ? stdin : stdout, &file);
    if (is_input(use) ? file.facts.kind != CLI_REGULAR_FILE : cli_os_is_null_device(path)) {
        return CLI_OK;
    }
    use.hash = hash_of(&file);
    size_t slot = use.hash % self->slot_count;
    for (; self->slots[slot].hash; slot = (slot + 1) % self->slot_count) {
        const file_use earlier = self->slots[slot];
        if (earlier.hash == use.hash) {
            char earlier_path[CLI_PATH_BYTES];
            CLI_TRY(find_path(self, earlier, 0, earlier_path));
            identity other;
            identify(earlier_path, is_input(earlier) ? stdin : stdout, &other);
            if (same_file(&file, &other)) {
                return is_input(use) ? CLI_OK
                                     : refuse(self->settings->arguments.files, use, path, earlier, earlier_path);
            }
        }
    }
    if (frame == 0) {
        self->slots[slot] = use;
    }
    return CLI_OK;
}

static cli_exit claim_frames(void *user, uint32_t first, uint32_t end) {
    table *self = user;
    const uint32_t job = self->job;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        const char *pattern = self->settings->outputs.patterns[channel];
        if (!pattern || (job > 0 && cli_output_is_stream(pattern))) {
            continue;
        }
        for (uint32_t frame = first; frame < end && (frame == 0 || strstr(pattern, CLI_FRAME_MARK)); frame++) {
            CLI_TRY(cli_models_check_clock(self->clock));
            CLI_TRY(claim(self, (file_use){.role = channel, .index = job}, frame));
        }
    }
    return CLI_OK;
}

static cli_exit claim_all(table *self, fr_context *context, uint32_t job_count, uint32_t frame_count) {
    for (uint32_t i = 0; i < OTHER_INPUTS; i++) {
        CLI_TRY(self->other_inputs[i] ? claim(self, (file_use){.role = OTHER_INPUT, .index = i}, 0) : CLI_OK);
    }
    for (uint32_t i = 0; i < self->settings->arguments.file_count; i++) {
        CLI_TRY(claim(self, (file_use){.role = MODEL, .index = i}, 0));
    }
    CLI_TRY(self->settings->outputs.report ? claim(self, (file_use){.role = REPORT}, 0) : CLI_OK);
    for (self->job = 0; self->job < job_count; self->job++) {
        CLI_TRY(claim_frames(self, 0, 1));
    }
    for (self->job = 0; context && self->job < job_count; self->job++) {
        CLI_TRY(cli_check_frames(context, claim_frames, self, 1, frame_count));
    }
    return CLI_OK;
}

cli_exit cli_settle_outputs(cli_render_settings *settings, uint32_t frame_count, fr_context *context,
                            const cli_models *clock) {
    const uint32_t job_count = settings->each ? settings->arguments.file_count : 1;
    settings->outputs.model = settings->arguments.files[0];
    CLI_TRY(cli_outputs_settle(&settings->outputs, job_count, frame_count));
    if (settings->background.transparent && settings->outputs.files[CLI_COLOR] == FR_IMAGE_FILE_JPEG) {
        return CLI_FAIL(CLI_BAD_USAGE, "--background transparent: JPEG has no transparency; write a PNG");
    }
    const fr_shot *shots = settings->shots.shots;
    for (uint32_t i = 1; settings->outputs.is_movie && i < settings->shots.count; i++) {
        if (shots[i].width != shots[0].width || shots[i].height != shots[0].height) {
            return CLI_FAIL(CLI_BAD_USAGE,
                            "-o %s: the cameras' pictures differ in size; give --size, or " CLI_FRAME_MARK
                            " in the path",
                            settings->outputs.patterns[CLI_COLOR]);
        }
    }
    size_t use_count = (size_t)settings->arguments.file_count + OTHER_INPUTS + 1;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        use_count += settings->outputs.patterns[channel] ? job_count : 0;
    }
    table self = {settings, clock, 0, {settings->environment, settings->file_list, settings->camera_file}};
    char colmap_paths[COLMAP_FILES][CLI_PATH_BYTES];
    for (uint32_t i = 0; settings->camera_file && i < COLMAP_FILES; i++) {
        find_colmap_path(settings->camera_file, i, colmap_paths[i]);
        self.other_inputs[3 + i] = colmap_paths[i];
    }
    self.slot_count = 2 * use_count + 1;
    self.slots = calloc(self.slot_count, sizeof *self.slots);
    const cli_exit status = self.slots ? claim_all(&self, context, job_count, frame_count) : CLI_OUT_OF_MEMORY;
    free(self.slots);
    return status;
}

// ---- Files that models name -----------------------------------------------------------------------------------------

void cli_guard_add(cli_guard *guard, const cli_mentions *mentions) {
    cli_os_lock(CLI_GUARD_LOCK);
    cli_mentions_add_all(&guard->mentions, mentions);
    cli_os_unlock(CLI_GUARD_LOCK);
}

static void list_all(cli_guard *guard) {
    cli_models models = cli_models_borrow(guard->models);
    cli_transcript *outer = cli_transcribe(&(cli_transcript){.models = &models});
    cli_models_list_mentions(&models, &guard->settings->arguments);
    (void)cli_transcribe(outer);
    cli_mentions_add_all(&guard->mentions, &models.mentions);
    guard->is_listed = true;
    cli_models_close(&models);
}

cli_exit cli_guard_check(cli_guard *guard, const char *flag, const char *path) {
    if (cli_os_look_at(path).kind != CLI_REGULAR_FILE) {
        return CLI_OK;
    }
    cli_os_lock(CLI_GUARD_LOCK);
    if (!guard->is_listed) {
        list_all(guard);
    }
    const cli_exit status = cli_mentions_spare(&guard->mentions, flag, path);
    cli_os_unlock(CLI_GUARD_LOCK);
    return status;
}
