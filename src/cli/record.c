#include "record.h"

#include "digest.h"
#include "models.h"
#include "render_flags.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>

#define RECORD_NAME ".frusta-record"
#define LINE_BYTES 17 // a stamp in hexadecimal

// ---- Recipes --------------------------------------------------------------------------------------------------------

static void digest_flag(void *digest, const char *name, const char *value) {
    *(uint64_t *)digest = cli_digest_text(cli_digest_text(*(uint64_t *)digest, name), value ? value : "");
}

static uint64_t digest_input(uint64_t digest, const char *path) {
    return digest && !cli_is_read_once(path) ? cli_digest_file(cli_digest_text(digest, path), cli_os_look_at(path)) : 0;
}

// The cameras count as they were read, since a COLMAP model is a folder of files.
static uint64_t digest_command(const cli_render_settings *settings) {
    uint64_t digest = cli_digest_text(CLI_EMPTY_DIGEST, FR_VERSION_STRING);
    cli_render_settings_visit(settings, false, digest_flag, &digest);
    digest = cli_digest_bytes(digest, &settings->shots.up, sizeof settings->shots.up);
    for (uint32_t i = 0; i < settings->shots.count; i++) {
        const fr_shot *shot = &settings->shots.shots[i];
        digest = cli_digest_bytes(digest, &shot->camera, sizeof shot->camera);
        digest = cli_digest_text(cli_digest_number(digest, (uint64_t)shot->width << 32 | shot->height), shot->name);
    }
    return settings->environment ? digest_input(digest, settings->environment) : digest;
}

cli_recipe cli_recipe_for(const cli_record *record, const cli_arguments *models) {
    cli_recipe recipe = {record, record->command};
    for (uint32_t i = 0; i < models->file_count; i++) {
        recipe.inputs = digest_input(recipe.inputs, models->files[i]);
    }
    return recipe;
}

// ---- The file -------------------------------------------------------------------------------------------------------

// In the first output's folder, as far as that is the same for every model and frame.
static void place_record(const cli_outputs *outputs, char path[CLI_PATH_BYTES]) {
    for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT && !*path; channel++) {
        const char *pattern = outputs->patterns[channel];
        if (pattern && !cli_output_is_stream(pattern)) {
            const int length = (int)cli_folder_length(pattern, strcspn(pattern, "{"));
            (void)snprintf(path, CLI_PATH_BYTES, "%.*s" RECORD_NAME, length, pattern);
        }
    }
}

static int compare_stamps(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

// A damaged line is a stamp that matches nothing.
static cli_exit read_stamps(cli_record *record) {
    const cli_file_facts facts = cli_os_look_at(record->path);
    const size_t most = facts.kind == CLI_REGULAR_FILE ? facts.size / LINE_BYTES : 0;
    FILE *file = most ? cli_os_open(record->path, false) : NULL;
    if (!file) {
        return CLI_OK;
    }
    record->stamps = calloc(most, sizeof *record->stamps);
    for (char line[4 * LINE_BYTES]; record->stamps && record->count < most && fgets(line, sizeof line, file);) {
        record->stamps[record->count++] = strtoull(line, NULL, 16);
    }
    (void)fclose(file);
    if (!record->stamps) {
        return CLI_OUT_OF_MEMORY;
    }
    qsort(record->stamps, record->count, sizeof *record->stamps, compare_stamps);
    return CLI_OK;
}

cli_exit cli_record_open(cli_record *record, const cli_render_settings *settings) {
    record->command = digest_command(settings);
    if (!settings->skip_existing) {
        return CLI_OK;
    }
    place_record(&settings->outputs, record->path);
    return read_stamps(record);
}

void cli_record_close(cli_record *record) {
    free(record->stamps);
}

// ---- Stamps ---------------------------------------------------------------------------------------------------------

typedef struct output {
    char path[CLI_PATH_BYTES];
    cli_file_facts facts;
} output;

// False for a stream or a device, and for the empty file that a power cut can leave of a new one.
static bool find_output(const cli_outputs *outputs, cli_channel channel, uint32_t frame, output *file) {
    if (cli_output_is_stream(outputs->patterns[channel]) ||
        cli_output_path(outputs, channel, frame, file->path) != CLI_OK) {
        return false;
    }
    file->facts = cli_os_look_at(file->path);
    return file->facts.kind == CLI_REGULAR_FILE && file->facts.size > 0;
}

static uint64_t stamp_of(const cli_recipe *recipe, cli_channel channel, uint32_t frame, cli_file_facts file) {
    file.changed_nanoseconds = 0; // which stamping it moves
    const uint64_t place = (uint64_t)channel << 32 | frame;
    return cli_digest_file(cli_digest_number(cli_digest_number(recipe->inputs, recipe->mentions), place), file);
}

static bool has_made_file(const cli_recipe *recipe, const cli_outputs *outputs, cli_channel channel, uint32_t frame) {
    output file;
    if (!find_output(outputs, channel, frame, &file)) {
        return false;
    }
    if (!recipe) {
        return true;
    }
    const cli_record *record = recipe->record;
    const uint64_t stamp = stamp_of(recipe, channel, frame, file.facts);
    return (record->count && bsearch(&stamp, record->stamps, record->count, sizeof stamp, compare_stamps)) ||
           cli_os_tag_of(file.path) == stamp;
}

bool cli_recipe_has_made(const cli_recipe *recipe, const cli_outputs *outputs, uint32_t frame) {
    bool made = !recipe || recipe->inputs != 0;
    for (cli_channel channel = 0; made && channel < CLI_CHANNEL_COUNT; channel++) {
        made = !cli_frame_has_output(outputs, channel, frame) || has_made_file(recipe, outputs, channel, frame);
    }
    return made;
}

void cli_recipe_stamp(const cli_recipe *recipe, const cli_outputs *outputs, uint32_t frame) {
    char lines[CLI_CHANNEL_COUNT * LINE_BYTES + 1] = "";
    size_t length = 0;
    for (cli_channel channel = 0; recipe->inputs && channel < CLI_CHANNEL_COUNT; channel++) {
        output file;
        if (cli_frame_has_output(outputs, channel, frame) && find_output(outputs, channel, frame, &file)) {
            const uint64_t stamp = stamp_of(recipe, channel, frame, file.facts);
            cli_os_set_tag(file.path, stamp);
            length += (size_t)snprintf(lines + length, sizeof lines - length, "%016" PRIx64 "\n", stamp);
        }
    }
    if (length && *recipe->record->path) {
        cli_os_append(recipe->record->path, lines);
    }
}
