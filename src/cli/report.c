#include "report.h"

#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define LINE_START "{\"input\": "

// ---- Lines ----------------------------------------------------------------------------------------------------------

static json_t *list_outputs(const cli_outcome *outcome) {
    json_t *paths = json_array();
    for (uint32_t frame = 0; frame < outcome->frames_in_place; frame++) {
        for (cli_channel channel = 0; channel < CLI_CHANNEL_COUNT; channel++) {
            const char *pattern = outcome->outputs.patterns[channel];
            char path[CLI_PATH_BYTES];
            if (pattern && (frame == 0 || strstr(pattern, CLI_FRAME_MARK)) &&
                cli_output_path(&outcome->outputs, channel, frame, path) == CLI_OK) {
                (void)json_array_append_new(paths, cli_json_text(path));
            }
        }
    }
    return paths;
}

// A failure is the whole scene's, and a warning belongs to the input that was being read, if one was.
static json_t *describe_input(const cli_outcome *outcome, const cli_arguments *inputs, uint32_t input) {
    json_t *warnings = json_array();
    const char *error = NULL;
    const char *warning = NULL;
    cli_line line;
    for (size_t i = 0; (line = cli_transcript_line(&outcome->transcript, i)).text; i++) {
        if (!line.is_warning) {
            error = error ? error : line.text;
            continue;
        }
        warning = line.text;
        if (line.input == input || line.input == CLI_EVERY_INPUT) {
            (void)json_array_append_new(warnings, json_string(warning));
        }
    }
    const bool failed = outcome->status != CLI_OK;
    const char *status = failed ? "error" : outcome->skipped ? "skipped" : "ok";
    const char *cause = error ? error : warning; // under --strict
    return json_pack("{so ss ss? so sO? so}", "input", cli_json_text(inputs->files[input]), "status", status, "error",
                     failed ? cause : NULL, "warnings", warnings, "bounds", outcome->bounds, "outputs",
                     list_outputs(outcome));
}

// ---- The file -------------------------------------------------------------------------------------------------------

static cli_exit fail_to_write(const cli_report *report) {
    return CLI_FAIL(CLI_FAILED, "%s: cannot write: %s", report->name, strerror(errno));
}

// In one write, so that a kill leaves whole lines. The part of one that a full disk leaves is cut off.
static cli_exit write_line(const cli_report *report, const json_t *value) {
    char *text = json_dumps(value, JSON_ENSURE_ASCII);
    if (!text) {
        return CLI_OUT_OF_MEMORY;
    }
    const size_t length = strlen(text) + 1;
    text[length - 1] = '\n';
    const long start = ftell(report->file);
    const cli_exit status = fwrite(text, 1, length, report->file) == length ? CLI_OK : fail_to_write(report);
    free(text);
    if (status != CLI_OK && report->file != stdout && start >= 0) {
        cli_os_cut(report->file, (uint64_t)start);
    }
    return status;
}

static cli_exit open_file(cli_report *report, const char *path) {
    const bool is_standard = cli_output_is_standard(path);
    report->file = is_standard ? stdout : cli_os_open(path, true);
    report->name = is_standard ? "standard output" : path;
    if (!report->file) {
        return fail_to_write(report);
    }
    (void)setvbuf(report->file, NULL, _IONBF, 0);
    return CLI_OK;
}

static bool holds_something_else(const char *path) {
    const cli_file_facts facts = cli_os_look_at(path);
    if (cli_output_is_standard(path) || facts.kind != CLI_REGULAR_FILE || facts.size == 0) {
        return false;
    }
    char start[sizeof LINE_START] = "";
    FILE *file = cli_os_open(path, false);
    if (file) {
        (void)!fread(start, 1, strlen(LINE_START), file);
        (void)fclose(file);
    }
    return strcmp(start, LINE_START) != 0;
}

cli_exit cli_report_open(cli_report *report, const char *path, bool make_folders) {
    if (!path) {
        return CLI_OK;
    }
    if (make_folders) {
        cli_make_folders(path);
    }
    if (!holds_something_else(path)) {
        return open_file(report, path);
    }
    *report = (cli_report){.name = path, .held = json_array()};
    return report->held ? CLI_OK : CLI_OUT_OF_MEMORY;
}

cli_exit cli_report_add(cli_report *report, const cli_outcome *outcome, const cli_arguments *inputs) {
    if (report->file == stdout) {
        cli_progress_clear();
    }
    report->is_an_input |= outcome->reads_report;
    cli_exit status = CLI_OK;
    for (uint32_t input = 0; report->name && status == CLI_OK && input < inputs->file_count; input++) {
        json_t *line = describe_input(outcome, inputs, input);
        if (!report->held) {
            status = write_line(report, line);
        } else if (json_array_append(report->held, line) != 0) {
            status = CLI_OUT_OF_MEMORY;
        }
        json_decref(line);
    }
    return status;
}

// A model that failed, or was skipped, may name the file too.
static cli_exit write_held_lines(cli_report *report, cli_guard *guard) {
    CLI_TRY(cli_guard_check(guard, "--report", report->name));
    CLI_TRY(open_file(report, report->name));
    for (size_t i = 0; i < json_array_size(report->held); i++) {
        CLI_TRY(write_line(report, json_array_get(report->held, i)));
    }
    return CLI_OK;
}

cli_exit cli_report_close(cli_report *report, cli_guard *guard) {
    const cli_exit status = report->held && !report->is_an_input ? write_held_lines(report, guard) : CLI_OK;
    json_decref(report->held);
    return !report->file || report->file == stdout || fclose(report->file) == 0 ? status : fail_to_write(report);
}
