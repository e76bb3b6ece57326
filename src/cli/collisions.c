// The inputs and each job's first frame go in a hash table, in which every output is looked for. Later frames differ
// from the first only by their numbers, so they need no room of their own.
#include "collisions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// ---- Files ----------------------------------------------------------------------------------------------------------

// What tells one file from another, however their paths are spelled: the nearest thing on the path that exists, and the
// rest of the path.
typedef struct identity {
    cli_file_facts facts;
    const char *rest;
} identity;

static identity identify(const char *path, FILE *dash) {
    identity file = {strcmp(path, "-") == 0 ? cli_os_look_at_open(dash) : cli_os_look_at(path), path + strlen(path)};
    while (file.facts.kind == CLI_NO_FILE && file.rest > path) {
        do {
            file.rest--;
        } while (file.rest > path && file.rest[-1] != '/');
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%.*s.", (int)(file.rest - path), path);
        file.facts = cli_os_look_at(folder);
    }
    return file;
}

static bool same_file(const identity *a, const identity *b) {
    return a->facts.volume == b->facts.volume && a->facts.number == b->facts.number && strcmp(a->rest, b->rest) == 0;
}

// Fibonacci hashing. Never 0.
static uint32_t hash_of(const identity *file) {
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t hash = file->facts.number * golden;
    for (const char *byte = file->rest; *byte; byte++) {
        hash = (hash ^ (unsigned char)*byte) * golden;
    }
    return (uint32_t)(hash >> 32) | 1;
}

// ---- Their uses -----------------------------------------------------------------------------------------------------

enum {
    MODEL = CLI_CHANNEL_COUNT,
    OTHER_INPUT,
    REPORT
}; // the roles beside the channels

// Small, since a batch has many: its path is worked out again when a hash matches.
typedef struct file_use {
    uint32_t hash; // 0 in a free slot
    uint32_t role;
    uint32_t index; // of the input, or of the job
} file_use;

typedef struct table {
    const cli_file_plan *plan;
    file_use *slots;
    size_t slot_count;
} table;

static bool is_input(file_use use) {
    return use.role == MODEL || use.role == OTHER_INPUT;
}

static const char *flag_of(file_use use) {
    return use.role == REPORT ? "--report" : cli_output_flag((cli_channel)use.role);
}

static cli_exit find_path(const cli_file_plan *plan, file_use use, uint32_t frame, char path[PATH_MAX]) {
    if (use.role < CLI_CHANNEL_COUNT) {
        cli_outputs outputs = *plan->outputs;
        outputs.model = plan->models->files[use.index];
        outputs.index += use.index;
        return cli_output_path(&outputs, (cli_channel)use.role, frame, path);
    }
    (void)snprintf(path, PATH_MAX, "%s",
                   use.role == MODEL    ? plan->models->files[use.index]
                   : use.role == REPORT ? plan->outputs->report
                                        : plan->other_inputs[use.index]);
    return CLI_OK;
}

static cli_exit refuse(const cli_file_plan *plan, file_use use, const char *path, file_use earlier,
                       const char *earlier_path) {
    if (is_input(earlier)) {
        return CLI_FAIL(CLI_BAD_USAGE, "%s %s: would overwrite the input %s", flag_of(use), path, earlier_path);
    }
    const char *place = cli_output_is_standard(path) ? "standard output" : path;
    if (earlier.role != REPORT && earlier.index != use.index) {
        return CLI_FAIL(CLI_BAD_USAGE,
                        "%s and %s would both write to %s; " CLI_PATH_MARK " or " CLI_INDEX_MARK
                        " in the path tells them apart",
                        plan->models->files[earlier.index], plan->models->files[use.index], place);
    }
    return CLI_FAIL(CLI_BAD_USAGE, "%s and %s both write to %s", flag_of(earlier), flag_of(use), place);
}

static cli_exit claim(table *self, file_use use, uint32_t frame) {
    char path[PATH_MAX];
    CLI_TRY(find_path(self->plan, use, frame, path));
    const identity file = identify(path, is_input(use) ? stdin : stdout);
    if (is_input(use) ? file.facts.kind != CLI_REGULAR_FILE : strcmp(path, "/dev/null") == 0) {
        return CLI_OK;
    }
    use.hash = hash_of(&file);
    size_t slot = use.hash % self->slot_count;
    for (; self->slots[slot].hash; slot = (slot + 1) % self->slot_count) {
        const file_use earlier = self->slots[slot];
        if (earlier.hash == use.hash) {
            char earlier_path[PATH_MAX];
            CLI_TRY(find_path(self->plan, earlier, 0, earlier_path));
            const identity other = identify(earlier_path, is_input(earlier) ? stdin : stdout);
            if (same_file(&file, &other)) {
                return is_input(use) ? CLI_OK : refuse(self->plan, use, path, earlier, earlier_path);
            }
        }
    }
    if (frame == 0) {
        self->slots[slot] = use;
    }
    return CLI_OK;
}

static cli_exit claim_frames(table *self, uint32_t job, uint32_t first, uint32_t end) {
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        const char *pattern = self->plan->outputs->patterns[channel];
        if (!pattern || (job > 0 && cli_output_is_stream(pattern))) {
            continue;
        }
        for (uint32_t frame = first; frame < end && (frame == 0 || strstr(pattern, CLI_FRAME_MARK)); frame++) {
            CLI_TRY(cli_models_check_clock(self->plan->clock));
            CLI_TRY(claim(self, (file_use){.role = channel, .index = job}, frame));
        }
    }
    return CLI_OK;
}

static cli_exit claim_all(table *self) {
    const cli_file_plan *plan = self->plan;
    for (uint32_t i = 0; i < plan->other_input_count; i++) {
        CLI_TRY(plan->other_inputs[i] ? claim(self, (file_use){.role = OTHER_INPUT, .index = i}, 0) : CLI_OK);
    }
    for (uint32_t i = 0; i < plan->models->file_count; i++) {
        CLI_TRY(claim(self, (file_use){.role = MODEL, .index = i}, 0));
    }
    CLI_TRY(plan->outputs->report ? claim(self, (file_use){.role = REPORT}, 0) : CLI_OK);
    for (uint32_t job = 0; job < plan->job_count; job++) {
        CLI_TRY(claim_frames(self, job, 0, 1));
    }
    for (uint32_t job = 0; job < plan->job_count; job++) {
        CLI_TRY(claim_frames(self, job, 1, plan->frame_count));
    }
    return CLI_OK;
}

cli_exit cli_check_collisions(const cli_file_plan *plan) {
    size_t use_count = (size_t)plan->models->file_count + plan->other_input_count + 1;
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
        use_count += plan->outputs->patterns[channel] ? plan->job_count : 0;
    }
    table self = {.plan = plan, .slot_count = 2 * use_count + 1};
    self.slots = calloc(self.slot_count, sizeof *self.slots);
    const cli_exit status = self.slots ? claim_all(&self) : CLI_FAIL(CLI_FAILED, "out of memory");
    free(self.slots);
    return status;
}
